package dev.muster.temporal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.temporal.internal.RunWorkflow;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowFailedException;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.failure.ApplicationFailure;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The real development server, on loopback. */
public final class TemporalServer implements AutoCloseable {
  private final Process script;
  private final String address;
  private final WorkflowClient client;

  public TemporalServer(String... options) throws IOException {
    List<String> words =
        Stream.concat(Stream.of("../../examples/benchmarks/temporal"), Stream.of(options)).toList();
    script = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    address = reply().substring("at ".length());
    client =
        WorkflowClient.newInstance(
            WorkflowServiceStubs.newServiceStubs(
                WorkflowServiceStubsOptions.newBuilder().setTarget(address).build()));
  }

  public String address() {
    return address;
  }

  WorkflowClient client() {
    return client;
  }

  void command(String word) throws IOException {
    new PrintWriter(script.outputWriter(UTF_8), true).println(word);
    reply();
  }

  /** Every execution of a run's workflow, oldest first, once it has closed. */
  public List<WorkflowExecutionHistory> histories(String run) {
    String id = "muster-" + run;
    try {
      client.newUntypedWorkflowStub(id).getResult(String.class);
    } catch (WorkflowFailedException e) {
      if (!(e.getCause() instanceof ApplicationFailure end
          && end.getType().equals(RunWorkflow.RESUMABLE))) {
        throw e;
      }
    }
    List<WorkflowExecutionHistory> all = new ArrayList<>(List.of(client.fetchHistory(id)));
    while (true) {
      String before =
          all.get(0)
              .getEvents()
              .get(0)
              .getWorkflowExecutionStartedEventAttributes()
              .getContinuedExecutionRunId();
      if (before.isEmpty()) {
        return all;
      }
      all.add(0, client.fetchHistory(id, before));
    }
  }

  private String reply() throws IOException {
    String line = script.inputReader(UTF_8).readLine();
    if (line == null) {
      throw new IllegalStateException("the Temporal server failed; its words are above");
    }
    return line;
  }

  @Override
  public void close() throws IOException {
    client.getWorkflowServiceStubs().shutdownNow();
    script.getOutputStream().close();
    script.onExit().join();
  }
}
