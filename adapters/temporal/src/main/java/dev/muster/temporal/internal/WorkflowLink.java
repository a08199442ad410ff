package dev.muster.temporal.internal;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.WorkflowBridge;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.spi.RunFormat;
import io.temporal.client.UpdateOptions;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowUpdateException;
import io.temporal.client.WorkflowUpdateStage;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Signals and updates for one run's workflow. Each waits out an outage. Thread-safe. */
final class WorkflowLink implements WorkflowBridge.Link {
  private static final long RETRY_MILLIS = 500;
  private static final WorkflowBridge.Receipt TAKEN =
      new WorkflowBridge.Receipt(Optional.empty(), 0);
  private static final WorkflowBridge.Receipt ENDED =
      new WorkflowBridge.Receipt(Optional.of("the run has ended"), 0);

  private final TemporalConnection temporal;
  private final String run;
  private final RunFormat format;
  private final ExecutorService threads;
  private final CompletableFuture<Void> begun = new CompletableFuture<>();
  private CompletableFuture<?> last = begun;

  WorkflowLink(TemporalConnection temporal, String run, RunFormat format, ExecutorService threads) {
    this.temporal = temporal;
    this.run = run;
    this.format = format;
    this.threads = threads;
  }

  /**
   * Blocks for one attempt to start the workflow, and never throws: the server may have started it
   * and lost only its answer. Later attempts are made in the background, and a refusal shows in
   * {@link #dropped}. Nothing is sent before this has settled.
   */
  void begin(Runnable start) {
    try {
      start.run();
      begun.complete(null);
    } catch (RuntimeException unsure) {
      CompletableFuture.allOf()
          .thenRunAsync(
              () ->
                  deliver(
                      () -> {
                        start.run();
                        return TAKEN;
                      }),
              threads)
          .whenComplete(
              (started, failure) -> {
                if (failure == null) {
                  begun.complete(null);
                } else {
                  begun.completeExceptionally(failure.getCause());
                }
              });
    }
  }

  @Override
  public synchronized CompletionStage<WorkflowBridge.Receipt> tell(RunInput input) {
    Journal.Event message = format.write(input);
    String id = UUID.randomUUID().toString();
    Supplier<WorkflowBridge.Receipt> send =
        input instanceof RunInput.Request || input instanceof RunInput.Pause
            ? () -> update(id, message)
            : () -> signal("tell", message);
    if (input instanceof RunInput.Cancel) {
      return begun.handleAsync((started, failure) -> deliver(send), threads);
    }
    CompletableFuture<WorkflowBridge.Receipt> sent =
        last.handleAsync((earlier, failure) -> deliver(send), threads);
    last = sent;
    return sent;
  }

  @Override
  public void permit(String request, boolean allowed) {
    threads.execute(() -> deliver(() -> signal("permit", request, allowed)));
  }

  private WorkflowBridge.Receipt signal(String name, Object... arguments) {
    temporal.stub(run).signal(name, arguments);
    return TAKEN;
  }

  /** Its id makes a repeat harmless. */
  private WorkflowBridge.Receipt update(String id, Journal.Event message) {
    RunWorkflow.Reply reply =
        temporal
            .stub(run)
            .startUpdate(
                UpdateOptions.newBuilder(RunWorkflow.Reply.class)
                    .setUpdateName("ask")
                    .setUpdateId(id)
                    .setWaitForStage(WorkflowUpdateStage.COMPLETED)
                    .build(),
                message)
            .getResult();
    return new WorkflowBridge.Receipt(Optional.ofNullable(reply.refusal()), reply.position());
  }

  private WorkflowBridge.Receipt deliver(Supplier<WorkflowBridge.Receipt> send) {
    while (true) {
      try {
        return send.get();
      } catch (WorkflowNotFoundException | WorkflowUpdateException e) {
        return ENDED;
      } catch (RuntimeException e) {
        if (!mayPass(e)) {
          throw e instanceof MusterException ? e : temporal.explain(e);
        }
        waitBeforeRetry();
      }
    }
  }

  private static boolean mayPass(RuntimeException failure) {
    return switch (TemporalConnection.codeOf(failure)) {
      case UNAVAILABLE, DEADLINE_EXCEEDED, RESOURCE_EXHAUSTED, CANCELLED, ABORTED, INTERNAL -> true;
      default -> false;
    };
  }

  private void waitBeforeRetry() {
    try {
      if (threads.awaitTermination(RETRY_MILLIS, TimeUnit.MILLISECONDS) || threads.isShutdown()) {
        throw new CancellationException("the fleet was closed");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the fleet was closed");
    }
  }

  @Override
  public CompletionStage<String> dropped() {
    CompletableFuture<String> dropped = new CompletableFuture<>();
    begun.whenComplete(
        (started, failure) -> {
          if (failure == null) {
            watch(dropped);
          } else {
            dropped.complete(failure.getMessage() + "; resume the run to go on");
          }
        });
    return dropped;
  }

  private void watch(CompletableFuture<String> dropped) {
    temporal
        .stub(run)
        .getResultAsync(String.class)
        .whenCompleteAsync(
            (outcome, failure) -> {
              Throwable cause =
                  failure instanceof CompletionException ? failure.getCause() : failure;
              if (cause instanceof WorkflowFailedException e) {
                if (e.getCause() instanceof ApplicationFailure end
                    && end.getType().equals(RunWorkflow.RESUMABLE)) {
                  return;
                }
                dropped.complete(
                    "its workflow was ended in Temporal ("
                        + (e.getCause() instanceof TemporalFailure why
                            ? why.getOriginalMessage()
                            : e.getWorkflowCloseEventType())
                        + "); resume the run to go on");
              } else if (cause instanceof WorkflowNotFoundException) {
                dropped.complete("Temporal has lost its workflow; resume the run to go on");
              } else if (cause != null) {
                waitBeforeRetry();
                watch(dropped);
              }
            },
            threads);
  }
}
