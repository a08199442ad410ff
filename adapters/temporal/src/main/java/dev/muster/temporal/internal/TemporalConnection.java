package dev.muster.temporal.internal;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.run.spi.RunFormat;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.TaskQueueType;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.DescribeTaskQueueRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.serviceclient.RpcRetryOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The way to one task queue of one Temporal server. Thread-safe, and most calls block. */
final class TemporalConnection implements AutoCloseable {
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(5);
  private static final Duration CLOSING_LIMIT = Duration.ofSeconds(30);

  /** A poller that fails backs off for up to a minute, by when its runs would have moved. */
  private static final class PollsOutwaitOutages implements ClientInterceptor {
    @Override
    public <Q, A> ClientCall<Q, A> interceptCall(
        MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
      boolean polls = method.getFullMethodName().matches(".*/Poll\\w+TaskQueue");
      return next.newCall(method, polls ? options.withWaitForReady() : options);
    }
  }

  private final String address;
  private final String namespace;
  private final String queue;
  private final RunFormat format;
  private final ExecutorService threads;
  private final WorkflowServiceStubs service;
  private final WorkflowClient client;

  /**
   * Blocks until the server has answered.
   *
   * @param queue asked only then, since it may write to the journal
   */
  TemporalConnection(
      FleetSettings settings,
      Supplier<String> queue,
      Journal journal,
      RunFormat format,
      ExecutorService threads) {
    this.address = settings.address();
    this.namespace = settings.namespace();
    this.format = format;
    this.threads = threads;
    this.service = service(address, settings.connection());
    try {
      check();
      this.queue = queue.get();
    } catch (RuntimeException e) {
      service.shutdownNow();
      throw e;
    }
    this.client =
        WorkflowClient.newInstance(
            service,
            WorkflowClientOptions.newBuilder()
                .setNamespace(namespace)
                .setDataConverter(JournalPayloadCodec.converter(journal))
                .build());
  }

  private static WorkflowServiceStubs service(
      String address, Consumer<WorkflowServiceStubsOptions.Builder> connection) {
    WorkflowServiceStubsOptions.Builder options =
        WorkflowServiceStubsOptions.newBuilder()
            .setTarget(address)
            .setConnectionBackoffResetFrequency(Duration.ofSeconds(1))
            .setRpcRetryOptions(
                RpcRetryOptions.newBuilder()
                    .setExpiration(Duration.ofSeconds(10))
                    .setMaximumInterval(Duration.ofSeconds(1))
                    .validateBuildWithDefaults())
            .addGrpcClientInterceptor(new PollsOutwaitOutages());
    connection.accept(options);
    return WorkflowServiceStubs.newServiceStubs(options.build());
  }

  WorkflowClient client() {
    return client;
  }

  String queue() {
    return queue;
  }

  /** Throws a {@link MusterException} that says what is wrong with the server. */
  void check() {
    try {
      withDeadline()
          .describeNamespace(DescribeNamespaceRequest.newBuilder().setNamespace(namespace).build());
    } catch (StatusRuntimeException e) {
      throw explain(e);
    }
  }

  boolean hasWorkers() {
    try {
      return withDeadline()
              .describeTaskQueue(
                  DescribeTaskQueueRequest.newBuilder()
                      .setNamespace(namespace)
                      .setTaskQueue(TaskQueue.newBuilder().setName(queue))
                      .setTaskQueueType(TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW)
                      .build())
              .getPollersCount()
          > 0;
    } catch (StatusRuntimeException e) {
      throw explain(e);
    }
  }

  private WorkflowServiceGrpc.WorkflowServiceBlockingStub withDeadline() {
    return service.blockingStub().withDeadlineAfter(ANSWER_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** gRPC calls it unknown if the connection closes while a call is being written. */
  static Status.Code codeOf(Throwable failure) {
    Status status = Status.fromThrowable(failure);
    return status.getCause() instanceof ClosedChannelException
        ? Status.Code.UNAVAILABLE
        : status.getCode();
  }

  MusterException explain(RuntimeException failure) {
    Status status = Status.fromThrowable(failure);
    String what =
        switch (codeOf(failure)) {
          case UNAVAILABLE, DEADLINE_EXCEEDED ->
              "cannot be reached; start it, or check the address";
          case NOT_FOUND -> "has no namespace '" + namespace + "'";
          case UNAUTHENTICATED, PERMISSION_DENIED -> "refused the credentials";
          default ->
              "failed: "
                  + (status.getDescription() == null
                      ? failure.getMessage()
                      : status.getDescription());
        };
    return new MusterException("the Temporal server at " + address + " " + what, failure);
  }

  /** Starts the run's workflow, unless it is running or has completed. */
  void start(String run, RunWorkflow.Handover from) {
    WorkflowOptions options =
        WorkflowOptions.newBuilder()
            .setWorkflowId(workflowId(run))
            .setTaskQueue(queue)
            .setWorkflowIdReusePolicy(
                WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE_FAILED_ONLY)
            .build();
    try {
      WorkflowStub.fromTyped(client.newWorkflowStub(RunWorkflow.class, options)).start(from);
    } catch (WorkflowExecutionAlreadyStarted driven) {
      // As wanted.
    } catch (WorkflowException e) {
      throw explain(e);
    }
  }

  /** A workflow outlasts its run's end by as long as its worker takes to let go. */
  void awaitClosed(String run) {
    try {
      stub(run).getResult(CLOSING_LIMIT.toSeconds(), TimeUnit.SECONDS, String.class);
    } catch (WorkflowFailedException | WorkflowNotFoundException closed) {
      // As wanted.
    } catch (TimeoutException e) {
      throw new MusterException(
          "the workflow of run "
              + run
              + " is still open; see that the fleet has a worker, and try again",
          e);
    } catch (WorkflowException e) {
      throw explain(e);
    }
  }

  RunWorkflow workflow(String run) {
    return client.newWorkflowStub(RunWorkflow.class, workflowId(run));
  }

  WorkflowStub stub(String run) {
    return client.newUntypedWorkflowStub(workflowId(run));
  }

  boolean isRunning(String run) {
    return stub(run).describe().getStatus()
        == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING;
  }

  WorkflowLink link(String run) {
    return new WorkflowLink(this, run, format, threads);
  }

  static String workflowId(String run) {
    return "muster-" + run;
  }

  @Override
  public void close() {
    service.shutdownNow();
    service.awaitTermination(5, TimeUnit.SECONDS);
  }
}
