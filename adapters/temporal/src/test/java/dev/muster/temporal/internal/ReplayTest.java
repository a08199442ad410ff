package dev.muster.temporal.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.machine.domain.Step;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunMachine;
import dev.muster.orchestration.run.spi.RunFormat;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A failure here means that runs in flight would not survive the change. See docs/fleet.md. */
final class ReplayTest {
  private static final RunFormat FORMAT = new RunFormat();

  private static Server nobody;
  private static ManagedChannel channel;
  private static WorkflowServiceStubs service;

  /** A replay needs a client, and no server: this one is in memory and serves nothing. */
  @BeforeAll
  static void connect() throws IOException {
    nobody = InProcessServerBuilder.forName("replay").build().start();
    channel = InProcessChannelBuilder.forName("replay").build();
    service =
        WorkflowServiceStubs.newServiceStubs(
            WorkflowServiceStubsOptions.newBuilder().setChannel(channel).build());
  }

  @AfterAll
  static void disconnect() {
    service.shutdownNow();
    channel.shutdownNow();
    nobody.shutdownNow();
  }

  static List<Path> recordings() throws IOException {
    try (Stream<Path> files = Files.list(RecordedHistories.FOLDER)) {
      return files.sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("recordings")
  void aRecordedRunReplays(Path file) throws Exception {
    assertThat(replay(file, RunMachine::next)).isPositive();
  }

  @Test
  void aMachineThatRecordsOtherEventsIsCaught() {
    WorkflowDriver.Machine changed =
        (state, input, now) -> {
          var step = RunMachine.next(state, input, now);
          return new Step<>(
              step.state(),
              step.events().stream().filter(e -> !(e instanceof RunEvent.GateStarted)).toList(),
              step.effects());
        };
    assertThatThrownBy(
            () -> replay(RecordedHistories.FOLDER.resolve("reflect_with_a_gate.txt.gz"), changed))
        .hasStackTraceContaining("differently")
        .hasStackTraceContaining("GateStarted");
  }

  @Test
  void aMachineThatAsksForOtherEffectsIsCaught() {
    WorkflowDriver.Machine changed =
        (state, input, now) -> {
          var step = RunMachine.next(state, input, now);
          return new Step<>(
              step.state(),
              step.events(),
              step.effects().stream().filter(e -> !(e instanceof RunEffect.Stop)).toList());
        };
    assertThatThrownBy(() -> replay(RecordedHistories.FOLDER.resolve("cancel.txt.gz"), changed))
        .hasStackTraceContaining("NonDeterministicException");
  }

  /** Gives the number of histories. */
  private static int replay(Path file, WorkflowDriver.Machine machine) throws Exception {
    RecordedHistories recording = RecordedHistories.read(file);
    WorkerFactory factory =
        WorkerFactory.newInstance(
            WorkflowClient.newInstance(
                service,
                WorkflowClientOptions.newBuilder()
                    .setDataConverter(JournalPayloadCodec.converter(recording.payloads()))
                    .build()));
    try {
      Worker worker =
          factory.newWorker(
              "replay",
              WorkerOptions.newBuilder().setDefaultDeadlockDetectionTimeout(60_000).build());
      worker.registerWorkflowImplementationFactory(
          RunWorkflow.class, () -> new WorkflowDriver(FORMAT, machine));
      for (WorkflowExecutionHistory history : recording.histories()) {
        worker.replayWorkflowExecution(history);
      }
      return recording.histories().size();
    } finally {
      factory.shutdownNow();
    }
  }
}
