package dev.muster.checkpoint.workspace.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Works through tasks on the caller's thread, with help from an executor when there are many. It
 * never waits for a helper that has not started, so any executor will do.
 */
final class Crew {
  private static final int MOST_HELPERS = 3;

  private final Executor executor;
  private final int backlog;
  private final Deque<Runnable> tasks = new ArrayDeque<>();
  private int helpers = Math.min(MOST_HELPERS, Runtime.getRuntime().availableProcessors() - 1);
  private int running;
  private @Nullable Throwable failure;

  /** Help is called whenever this many tasks are waiting. */
  Crew(Executor executor, int backlog) {
    this.executor = executor;
    this.backlog = backlog;
  }

  /** A task may add more. */
  void add(Runnable task) {
    synchronized (this) {
      tasks.push(task);
      notifyAll();
      if (helpers == 0 || tasks.size() < backlog) {
        return;
      }
      helpers--;
    }
    try {
      executor.execute(this::help);
    } catch (RejectedExecutionException e) {
      // The caller does it all.
    }
  }

  private void help() {
    for (Runnable task = next(false); task != null; task = next(false)) {
      run(task);
    }
    synchronized (this) {
      helpers++;
    }
  }

  /** Returns when every task has run; or throws the first failure, once none is running. */
  void finish() {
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
