package dev.muster.core.engine.internal;

import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The default executor for blocking work. A few threads serve any burst of short tasks; more are
 * added only while the queue stands still, which means that they are all blocked.
 */
final class WorkPool implements Executor, AutoCloseable {
  private static final int BASE_THREADS = 4;
  private static final int MAX_THREADS = 256;
  private static final Duration CHECK_EVERY = Duration.ofMillis(100);

  private final Scheduler scheduler;
  private final Threads threads = new Threads("muster-work");

  @SuppressWarnings("ErroneousThreadPoolConstructorChecker") // It grows by its core size, below.
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          BASE_THREADS, MAX_THREADS, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);

  private final AtomicBoolean watching = new AtomicBoolean();

  WorkPool(Scheduler scheduler) {
    this.scheduler = scheduler;
    pool.allowCoreThreadTimeOut(true);
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(task);
    watchQueue();
  }

  private void watchQueue() {
    if (!pool.getQueue().isEmpty() && watching.compareAndSet(false, true)) {
      long completed = pool.getCompletedTaskCount();
      scheduler.schedule(CHECK_EVERY, () -> resize(completed));
    }
  }

  private void resize(long completedBefore) {
    int size = pool.getCorePoolSize();
    int waiting = pool.getQueue().size();
    int active = pool.getActiveCount();
    if (waiting > 0 && active >= size && pool.getCompletedTaskCount() == completedBefore) {
      // By half, since a pause of the whole JVM also makes the queue stand still for a check or
      // two.
      pool.setCorePoolSize(Math.min(MAX_THREADS, active + Math.min(waiting, size / 2)));
    } else if (waiting == 0) {
      pool.setCorePoolSize(Math.max(BASE_THREADS, active));
    }
    watching.set(false);
    watchQueue();
  }

  @Override
  public void close() {
    pool.shutdown();
    threads.join(Duration.ofSeconds(2));
    pool.getQueue().clear();
  }
}
