package dev.muster.core.engine.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.MusterException;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.time.spi.Scheduler;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries again what git or the disk failed. */
public final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final int RETRIES = 4;
  private static final Duration FIRST_WAIT = Duration.ofMillis(500);

  private Retries() {}

  public static boolean isIoFailure(Throwable failure) {
    return failure instanceof IOException || failure.getCause() instanceof IOException;
  }

  /**
   * Does work with git or the disk that is safe to repeat, a few times if need be, or until {@code
   * stopped} completes.
   */
  public static <T> CompletableFuture<T> run(
      Engine engine, CompletableFuture<Void> stopped, Supplier<CompletableFuture<T>> work) {
    return run(engine, stopped, work, 0);
  }

  private static <T> CompletableFuture<T> run(
      Engine engine,
      CompletableFuture<Void> stopped,
      Supplier<CompletableFuture<T>> work,
      int retries) {
    return Futures.<T>guard(work)
        .exceptionallyCompose(
            failure -> {
              Throwable cause = Failures.unwrap(failure);
              if (retries == RETRIES
                  || stopped.isDone()
                  || !(cause instanceof MusterException || isIoFailure(cause))) {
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
              return due.thenCompose(now -> run(engine, stopped, work, retries + 1));
            });
  }
}
