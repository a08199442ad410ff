package dev.muster.checkpoint.capture.internal;

import dev.muster.checkpoint.CheckpointEvent;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** One call's way to be cancelled, and to tell how far it is. Thread-safe. */
public final class ProgressMonitor {
  private static final int EVERY = 1000;

  private final Consumer<CheckpointEvent> listeners;
  private volatile boolean cancelled;

  public ProgressMonitor(Consumer<CheckpointEvent> listeners) {
    this.listeners = listeners;
  }

  public void cancel() {
    cancelled = true;
  }

  /** Throws if it was cancelled. */
  public void checkCancelled() {
    if (cancelled || Thread.currentThread().isInterrupted()) {
      throw new CancellationException("it was cancelled");
    }
  }

  public void publish(CheckpointEvent event) {
    listeners.accept(event);
  }

  /** Publishes each thousandth item. */
  public void progress(Path folder, CheckpointEvent.Stage stage, long done, OptionalLong total) {
    progress(folder, stage, done - 1, 1, total);
  }

  /** The same, for several items after those that were done before. */
  void progress(
      Path folder, CheckpointEvent.Stage stage, long before, int more, OptionalLong total) {
    for (long done = (before / EVERY + 1) * EVERY; done <= before + more; done += EVERY) {
      publish(new CheckpointEvent.Progress(folder, stage, done, total));
    }
  }
}
