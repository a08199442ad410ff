package dev.muster.core.engine.internal;

import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The default scheduler: one thread and the system clock. */
final class ThreadScheduler implements Scheduler, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ThreadScheduler.class);

  private final Threads threads = new Threads("muster-scheduler");
  private final ScheduledThreadPoolExecutor pool =
      new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());

  ThreadScheduler() {
    pool.setRemoveOnCancelPolicy(true);
    pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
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
    Future<?> future = pool.schedule(() -> run(task), delay.toNanos(), TimeUnit.NANOSECONDS);
    return () -> future.cancel(false);
  }

  @Override
  public <T> T await(CompletableFuture<T> future) {
    if (threads.includesCurrent() && !future.isDone()) {
      throw new IllegalStateException("waiting on the scheduler's own thread would never end");
    }
    return Scheduler.super.await(future);
  }

  private static void run(Runnable task) {
    try {
      task.run();
    } catch (Throwable e) {
      LOG.error("A task on Muster's scheduler threw", e);
    }
  }

  @Override
  public void close() {
    pool.shutdown();
    threads.join(Duration.ofSeconds(2));
  }
}
