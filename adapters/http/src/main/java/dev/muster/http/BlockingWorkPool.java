package dev.muster.http;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The threads that may wait for git or the journal. Thread-safe. */
final class BlockingWorkPool {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private final ThreadPoolExecutor pool;
  private final BiFunction<Duration, Runnable, Runnable> timer;

  /**
   * @param timer runs a task after a delay, and gives what cancels it
   */
  BlockingWorkPool(int threads, int mostWaiting, BiFunction<Duration, Runnable, Runnable> timer) {
    AtomicInteger count = new AtomicInteger();
    this.timer = timer;
    pool =
        new ThreadPoolExecutor(
            threads,
            threads,
            30,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(mostWaiting),
            task -> {
              Thread thread = new Thread(task, "muster-http-work-" + count.incrementAndGet());
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
  }

  /**
   * Fails with a {@link Problem}, and never runs the work, if no thread takes it in time. Its
   * client may have given up by then, and would not expect a run to start when the journal comes
   * back.
   */
  <T> CompletableFuture<T> submit(Supplier<T> work) {
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<T> result = started.thenApply(taken -> work.get());
    Runnable take = () -> started.complete(null);
    Runnable stopTimer =
        timer.apply(
            LONGEST_WAIT,
            () -> {
              if (pool.remove(take)) {
                started.completeExceptionally(
                    Problem.busy(
                        "earlier requests have kept the server busy for "
                            + LONGEST_WAIT.toSeconds()
                            + " s; the journal may be out of reach"));
              }
            });
    result.whenComplete((value, failure) -> stopTimer.run());
    try {
      pool.execute(take);
    } catch (RejectedExecutionException e) {
      started.completeExceptionally(Problem.busy("the server has too many requests waiting"));
    }
    return result;
  }

  /** Work that is under way is given time to finish, since it may be in mid-change. */
  void close() throws InterruptedException {
    try {
      pool.shutdown();
      pool.getQueue().clear();
      if (!pool.awaitTermination(10, TimeUnit.SECONDS)) {
        pool.shutdownNow();
        pool.awaitTermination(10, TimeUnit.SECONDS);
      }
    } finally {
      pool.shutdownNow();
    }
  }
}
