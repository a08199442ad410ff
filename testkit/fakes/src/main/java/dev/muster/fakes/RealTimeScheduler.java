package dev.muster.fakes;

import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A contract test's threads: a scheduler on the real clock, and a pool for blocking work. */
final class RealTimeScheduler implements Scheduler, AutoCloseable {
  private final ScheduledThreadPoolExecutor timerThread =
      new ScheduledThreadPoolExecutor(1, RealTimeScheduler::daemon);
  private final ExecutorService pool = Executors.newCachedThreadPool(RealTimeScheduler::daemon);
  private final Queue<Throwable> thrown = new ConcurrentLinkedQueue<>();

  private static Thread daemon(Runnable task) {
    Thread thread = new Thread(task, "muster-contract");
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public Instant now() {
    return Instant.now();
  }

  @Override
  public void execute(Runnable task) {
    schedule(Duration.ZERO, task);
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    Future<?> scheduled =
        timerThread.schedule(
            () -> run(task), TimeUnit.NANOSECONDS.convert(delay), TimeUnit.NANOSECONDS);
    return () -> scheduled.cancel(false);
  }

  private void run(Runnable task) {
    try {
      task.run();
    } catch (Throwable e) {
      thrown.add(e);
    }
  }

  Executor blocking() {
    return pool;
  }

  /** What the scheduler's tasks have thrown. */
  List<Throwable> thrown() {
    return List.copyOf(thrown);
  }

  @Override
  public void close() {
    timerThread.shutdownNow();
    pool.shutdownNow();
  }
}
