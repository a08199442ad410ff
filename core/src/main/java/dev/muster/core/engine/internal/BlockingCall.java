package dev.muster.core.engine.internal;

import dev.muster.core.MusterException;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Blocking work on an executor, which can be interrupted and still report how it ended. */
public final class BlockingCall<T> implements Runnable {
  private final CompletableFuture<T> result = new CompletableFuture<>();
  private final Callable<T> work;
  private @Nullable Thread thread;
  private boolean interrupted;

  private BlockingCall(Callable<T> work) {
    this.work = work;
  }

  public static <T> BlockingCall<T> start(Executor executor, Callable<T> work) {
    BlockingCall<T> call = new BlockingCall<>(work);
    try {
      executor.execute(call);
    } catch (RejectedExecutionException e) {
      call.result.completeExceptionally(new MusterException("the executor refused the work", e));
    }
    return call;
  }

  /** Completes when the work has really returned or thrown. */
  public CompletableFuture<T> result() {
    return result;
  }

  /** Interrupts the work, or keeps it from starting. */
  public synchronized void interrupt() {
    interrupted = true;
    if (thread != null) {
      thread.interrupt();
    }
  }

  /** For the executor alone. Whatever the work throws, an {@link Error} too, goes to the result. */
  @Override
  public void run() {
    try {
      T value;
      enter();
      try {
        value = work.call();
      } finally {
        leave();
      }
      result.complete(value);
    } catch (Throwable e) {
      result.completeExceptionally(e);
    }
  }

  private synchronized void enter() {
    if (interrupted) {
      throw new CancellationException("stopped before it began");
    }
    thread = Thread.currentThread();
  }

  private synchronized void leave() {
    thread = null;
    if (interrupted) {
      // The thread is the executor's: our interrupt must not reach its next task.
      Thread.interrupted();
    }
  }
}
