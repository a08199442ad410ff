package dev.muster.checkpoint.workspace.internal;

import dev.muster.checkpoint.CheckpointEvent;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** One call's way to be cancelled, and to tell how far it is. Thread-safe. */
public final class Job {
  private static final int EVERY = 1000;

  private final Consumer<CheckpointEvent> listeners;
  private volatile boolean cancelled;

  public Job(Consumer<CheckpointEvent> listeners) {
    this.listeners = listeners;
  }

  public void cancel() {
    cancelled = true;
  }

  /** Throws if it was cancelled. */
  public void check() {
    if (cancelled || Thread.currentThread().isInterrupted()) {
      throw new CancellationException("it was cancelled");
    }
  }

  public void tell(CheckpointEvent event) {
    listeners.accept(event);
  }

  /** Tells of each thousandth item. */
  public void progress(Path folder, CheckpointEvent.Stage stage, long done, OptionalLong total) {
    if (done % EVERY == 0) {
      tell(new CheckpointEvent.Progress(folder, stage, done, total));
    }
  }
}
