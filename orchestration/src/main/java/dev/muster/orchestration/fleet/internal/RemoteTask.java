package dev.muster.orchestration.fleet.internal;

import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One task in a slot, whose calls to a silent remote are repeated until it is told to stop.
 * Thread-safe.
 */
final class RemoteTask {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteTask.class);
  private static final int TRIES_WHEN_STOPPED = 3;

  private final Engine engine;
  private final String run;
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile boolean abandoned;

  RemoteTask(Engine engine, String run) {
    this.engine = engine;
    this.run = run;
  }

  CompletableFuture<Void> stopped() {
    return stopped;
  }

  void stop() {
    stopped.complete(null);
  }

  /** Nobody wants its answer any more. */
  void abandon() {
    abandoned = true;
  }

  /** Does blocking work that is safe to repeat. */
  <T> CompletableFuture<T> retrying(Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    attempt(work, 1, result);
    return result;
  }

  private <T> void attempt(Callable<T> work, int number, CompletableFuture<T> result) {
    if (abandoned) {
      result.completeExceptionally(new MusterException("this worker has let go of the run"));
      return;
    }
    engine
        .blocking(work)
        .whenComplete(
            (value, failure) -> {
              if (failure == null
                  || !(failure instanceof GitRemote.Unreachable)
                  || (stopped.isDone() && number >= TRIES_WHEN_STOPPED)) {
                Futures.settle(result, value, failure);
                return;
              }
              if (number == 1) {
                LOG.warn("Run {} waits, since {}", run, Failures.describe(failure));
              }
              engine
                  .scheduler()
                  .schedule(
                      Duration.ofMillis(Math.min(5000, 250L * number)),
                      () -> attempt(work, number + 1, result));
            });
  }
}
