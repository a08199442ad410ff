package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Failures;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the failures of a task that may pass from those that will not, and tries again. */
final class TaskFailures {
  private static final Logger LOG = LoggerFactory.getLogger(TaskFailures.class);
  private static final int RETRIES = 4;
  private static final Duration FIRST_WAIT = Duration.ofMillis(500);

  private TaskFailures() {}

  static RunInput.TaskFailed answer(RunEffect.Task task, Throwable failure) {
    return new RunInput.TaskFailed(
        task.step(),
        Failures.describe(failure),
        Optional.of(true).filter(yes -> mayPass(task, Failures.unwrap(failure))));
  }

  private static boolean mayPass(RunEffect.Task task, Throwable failure) {
    if (failure instanceof Error || isOfDisk(failure)) {
      return true;
    }
    boolean onlyUsesGit =
        !(task instanceof RunEffect.TakeTurn
            || task instanceof RunEffect.RunSetup
            || task instanceof RunEffect.CheckGate
            || task instanceof RunEffect.TakeOver);
    // Opening the workspace also tries the agents, whose refusal stands.
    return onlyUsesGit && !(failure.getCause() instanceof AgentException);
  }

  private static boolean isOfDisk(Throwable failure) {
    return failure instanceof IOException || failure.getCause() instanceof IOException;
  }

  /**
   * Does work with git or the disk that is safe to repeat, a few times if need be, or until {@code
   * stopped} completes.
   */
  static <T> CompletableFuture<T> retrying(
      Engine engine, CompletableFuture<Void> stopped, Supplier<CompletableFuture<T>> work) {
    return retrying(engine, stopped, work, 0);
  }

  private static <T> CompletableFuture<T> retrying(
      Engine engine,
      CompletableFuture<Void> stopped,
      Supplier<CompletableFuture<T>> work,
      int retries) {
    return Failures.<T>guard(work)
        .exceptionallyCompose(
            failure -> {
              Throwable cause = Failures.unwrap(failure);
              if (retries == RETRIES
                  || stopped.isDone()
                  || !(cause instanceof MusterException || isOfDisk(cause))) {
                return failedFuture(cause);
              }
              if (retries == 0) {
                LOG.warn("Trying again, since {}", Failures.describe(cause));
              }
              CompletableFuture<Void> due = new CompletableFuture<>();
              Scheduler.Timer timer =
                  engine
                      .scheduler()
                      .schedule(FIRST_WAIT.multipliedBy(1L << retries), () -> due.complete(null));
              stopped.thenRun(
                  () -> {
                    timer.cancel();
                    due.complete(null);
                  });
              return due.thenCompose(now -> retrying(engine, stopped, work, retries + 1));
            });
  }
}
