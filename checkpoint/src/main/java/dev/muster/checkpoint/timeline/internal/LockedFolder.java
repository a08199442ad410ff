package dev.muster.checkpoint.timeline.internal;

import dev.muster.checkpoint.capture.internal.FolderCapturer;
import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import java.nio.file.Path;

/**
 * A folder that one call has to itself, in every process. It is valid until that call's work ends.
 *
 * @param name as {@link FolderNames} gives it
 * @param sweeps how often the store had been swept when the work began
 */
public record LockedFolder(
    String name, FolderCapturer capturer, long sweeps, ProgressMonitor monitor) {
  public Path root() {
    return FolderNames.toPath(name);
  }

  /** For putting things back, which must be done even if the call was cancelled. */
  public LockedFolder uncancelled() {
    return new LockedFolder(name, capturer, sweeps, new ProgressMonitor(monitor::publish));
  }
}
