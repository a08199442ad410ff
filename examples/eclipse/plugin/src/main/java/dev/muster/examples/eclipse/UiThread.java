package dev.muster.examples.eclipse;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.eclipse.swt.SWT;
import org.eclipse.swt.SWTException;
import org.eclipse.swt.widgets.Display;

/** The way onto Eclipse's UI thread. Nothing waits for that thread once the plugin is stopping. */
final class UiThread implements Executor {
  private final Display display;
  private final Set<Runnable> onClose = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  UiThread(Display display) {
    this.display = display;
  }

  /** Drops the task if the plugin is stopped first. */
  @Override
  public void execute(Runnable task) {
    post(
        () -> {
          if (!closed) {
            task.run();
          }
        });
  }

  /** As {@link #execute}, with a future that is cancelled if the plugin is stopped first. */
  CompletableFuture<Void> call(Runnable task) {
    CompletableFuture<Void> done = CompletableFuture.runAsync(task, this);
    Runnable cancel = () -> done.cancel(false);
    onClose.add(cancel);
    done.whenComplete((nothing, failure) -> onClose.remove(cancel));
    if (closed) {
      cancel.run();
    }
    return done;
  }

  /** Gives a result to an action on this thread, or else tells the user what went wrong. */
  <T> void then(CompletionStage<T> work, Consumer<? super T> action) {
    work.thenAcceptAsync(action, this)
        .whenCompleteAsync(
            (nothing, failure) -> {
              if (failure != null) {
                AnswerDialog.tell(message(failure));
              }
            },
            this);
  }

  static Throwable cause(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof CompletionException && cause != null ? cause : failure;
  }

  static String message(Throwable failure) {
    Throwable cause = cause(failure);
    return Objects.requireNonNullElse(cause.getMessage(), cause.toString());
  }

  void close(Runnable lastTask) {
    closed = true;
    onClose.forEach(Runnable::run);
    post(lastTask);
  }

  private void post(Runnable task) {
    try {
      display.asyncExec(task);
    } catch (SWTException e) {
      // When Eclipse exits, the display goes before the bundles stop.
      if (e.code != SWT.ERROR_DEVICE_DISPOSED) {
        throw e;
      }
    }
  }
}
