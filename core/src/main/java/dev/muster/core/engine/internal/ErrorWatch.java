package dev.muster.core.engine.internal;

import dev.muster.core.internal.Failures;
import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * Notices an {@link Error} that ends one of an engine's tasks. Whatever that task was to do next
 * will never happen, so nobody may wait for it.
 */
final class ErrorWatch {
  private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> seen = new CompletableFuture<>();
  private final Scheduler scheduler;

  ErrorWatch(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  void listen(Consumer<String> listener) {
    listeners.add(listener);
  }

  /** Completes at the first. */
  CompletableFuture<Void> seen() {
    return seen;
  }

  void report(Error error) {
    // Not through the watch, so that a listener that meets the same error does not go round for
    // ever.
    listeners.forEach(
        listener ->
            scheduler.execute(
                () -> listener.accept("internal error: " + Failures.describe(error))));
    seen.complete(null);
  }

  /**
   * The error is thrown on, for the thread's owner to log, and for any engine that this one runs
   * on.
   */
  Runnable watch(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (Error e) {
        report(e);
        throw e;
      }
    };
  }

  /** The scheduler, with each of its tasks watched. */
  Scheduler scheduler() {
    return new Scheduler() {
      @Override
      public Instant now() {
        return scheduler.now();
      }

      @Override
      public ZoneId zone() {
        return scheduler.zone();
      }

      @Override
      public void execute(Runnable task) {
        scheduler.execute(watch(task));
      }

      @Override
      public Timer schedule(Duration delay, Runnable task) {
        return scheduler.schedule(delay, watch(task));
      }

      @Override
      public <T> T await(CompletableFuture<T> future) {
        return scheduler.await(future);
      }
    };
  }
}
