package dev.muster.fakes;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A script's blocking work. It runs at most once, however many executors it is given to. */
final class BlockingStep implements Runnable {
  private final Supplier<Script> work;
  private final CompletableFuture<Script> nextScript = new CompletableFuture<>();
  private boolean claimed;
  private boolean stopped;
  private @Nullable Thread thread;

  BlockingStep(Supplier<Script> work) {
    this.work = work;
  }

  /** What to play next. Completes once the work has really ended, and never fails. */
  CompletableFuture<Script> nextScript() {
    return nextScript;
  }

  void submitTo(Executor executor) {
    try {
      executor.execute(this);
    } catch (RejectedExecutionException e) {
      skip(Script.empty().fail("the executor refused the script's work"));
    }
  }

  /** Interrupts the work, or keeps it from starting. */
  void stop() {
    skip(Script.empty());
    synchronized (this) {
      stopped = true;
      if (thread != null) {
        thread.interrupt();
      }
    }
  }

  @Override
  public void run() {
    if (!claim(Thread.currentThread())) {
      return;
    }
    Script next;
    try {
      next = work.get();
    } catch (Throwable e) {
      next = Script.empty().fail("the script's action threw " + e);
    }
    synchronized (this) {
      thread = null;
      if (stopped) {
        // The thread is the executor's, and its next task is not ours to interrupt.
        Thread.interrupted();
      }
    }
    nextScript.complete(next);
  }

  private void skip(Script instead) {
    if (claim(null)) {
      nextScript.complete(instead);
    }
  }

  private synchronized boolean claim(@Nullable Thread runner) {
    if (claimed) {
      return false;
    }
    claimed = true;
    thread = runner;
    return true;
  }
}
