package dev.muster.checkpoint.capture.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Works through tasks on the caller's thread, and on an executor's too when there are many. It
 * never waits for a thread that has not started, so any executor will do.
 */
final class ParallelTasks {
  private static final int MOST_EXTRA_THREADS = 3;

  private final Executor executor;
  private final int backlog;
  private final Deque<Runnable> tasks = new ArrayDeque<>();
  private int spareThreads =
      Math.min(MOST_EXTRA_THREADS, Runtime.getRuntime().availableProcessors() - 1);
  private int running;
  private @Nullable Throwable failure;

  /** Another thread is asked for whenever this many tasks are waiting. */
  ParallelTasks(Executor executor, int backlog) {
    this.executor = executor;
    this.backlog = backlog;
  }

  /** A task may add more. */
  void add(Runnable task) {
    synchronized (this) {
      tasks.push(task);
      notifyAll();
      if (spareThreads == 0 || tasks.size() < backlog) {
        return;
      }
      spareThreads--;
    }
    try {
      executor.execute(this::runOnExtraThread);
    } catch (RejectedExecutionException e) {
      // The caller does it all.
    }
  }

  private void runOnExtraThread() {
    for (Runnable task = next(false); task != null; task = next(false)) {
      run(task);
    }
    synchronized (this) {
      spareThreads++;
    }
  }

  /** Returns when every task has run; or throws the first failure, once none is running. */
  void awaitAll() {
    for (Runnable task = next(true); task != null; task = next(true)) {
      run(task);
    }
    synchronized (this) {
      if (failure instanceof Error e) {
        throw e;
      }
      if (failure instanceof RuntimeException e) {
        throw e;
      }
    }
  }

  private synchronized @Nullable Runnable next(boolean await) {
    boolean interrupted = false;
    while (await && running > 0 && (tasks.isEmpty() || failure != null)) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    Runnable task = failure == null ? tasks.poll() : null;
    running += task == null ? 0 : 1;
    return task;
  }

  private void run(Runnable task) {
    Throwable thrown = null;
    try {
      task.run();
    } catch (RuntimeException | Error e) {
      thrown = e;
    }
    synchronized (this) {
      failure = failure == null ? thrown : failure;
      running--;
      notifyAll();
    }
  }
}
