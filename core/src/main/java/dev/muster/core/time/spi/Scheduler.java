package dev.muster.core.time.spi;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;

/**
 * The engine's clock and its one line of execution.
 *
 * <p>Tasks run one at a time, each seeing what the earlier ones wrote, and never inside the call
 * that submits them. The engine's tasks do not block. Every method may be called from any thread.
 */
public interface Scheduler extends Executor {
  /** The wall-clock time. It may jump either way. */
  Instant now();

  /** The zone in which an agent on this computer tells the time; by default the system's. */
  default ZoneId zone() {
    return ZoneId.systemDefault();
  }

  /** Runs a task after those submitted before it. */
  @Override
  void execute(Runnable task);

  /** Runs a task once the delay has passed, whatever the wall clock does meanwhile. */
  Timer schedule(Duration delay, Runnable task);

  /**
   * Waits for a future that this scheduler's tasks will complete. A scheduler with no thread of its
   * own runs those tasks here.
   *
   * @throws CancellationException if the thread is interrupted; its flag stays set
   * @throws IllegalStateException if waiting could never end, as inside one of this scheduler's
   *     tasks
   * @throws RuntimeException what the future failed with
   */
  default <T> T await(CompletableFuture<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("interrupted while waiting");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException cause) {
        throw cause;
      }
      throw new CompletionException(e.getCause());
    }
  }

  /** A task that is waiting for its time. */
  interface Timer {
    /** Keeps the task from running, unless it has begun. Safe to repeat. */
    void cancel();
  }
}
