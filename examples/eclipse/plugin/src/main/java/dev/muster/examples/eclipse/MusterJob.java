package dev.muster.examples.eclipse;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.core.runtime.IProgressMonitor;
import org.eclipse.core.runtime.IStatus;
import org.eclipse.core.runtime.Status;
import org.eclipse.core.runtime.jobs.Job;
import org.eclipse.ui.PlatformUI;

/** Blocking work, shown in the Progress view, whose end is a future. */
final class MusterJob<T> extends Job {
  static final String FAMILY = MusterPlugin.ID;

  private final Function<IProgressMonitor, T> work;
  private final Runnable cancel;
  private final CompletableFuture<T> result = new CompletableFuture<>();

  /** The button in the Progress view calls {@code cancel}, which must not block. */
  MusterJob(String name, Function<IProgressMonitor, T> work, Runnable cancel) {
    super(name);
    this.work = work;
    this.cancel = cancel;
  }

  CompletableFuture<T> start() {
    schedule();
    return result;
  }

  @Override
  protected IStatus run(IProgressMonitor monitor) {
    try {
      monitor.beginTask("", IProgressMonitor.UNKNOWN);
      result.complete(work.apply(monitor));
    } catch (RuntimeException e) {
      result.completeExceptionally(e);
    }
    return Status.OK_STATUS;
  }

  /** An exit pauses a run, so that it can be resumed. Only the user cancels one. */
  @Override
  protected void canceling() {
    if (!PlatformUI.getWorkbench().isClosing()) {
      cancel.run();
    }
  }

  @Override
  public boolean belongsTo(Object family) {
    return FAMILY.equals(family);
  }
}
