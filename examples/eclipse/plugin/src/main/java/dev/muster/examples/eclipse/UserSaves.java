package dev.muster.examples.eclipse;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.eclipse.core.filebuffers.FileBuffers;
import org.eclipse.core.filebuffers.IFileBuffer;
import org.eclipse.core.filebuffers.IFileBufferListener;
import org.eclipse.core.resources.IFile;
import org.eclipse.core.runtime.IPath;

/**
 * Tells of each file that an editor saves, so that a rewind keeps what the user did in mid-turn.
 * Eclipse has no event for a save. It is a dirty buffer that becomes clean, with its text as it
 * was.
 */
final class UserSaves implements IFileBufferListener {
  private final Set<IFileBuffer> saving = ConcurrentHashMap.newKeySet();
  private final Consumer<Path> saved;

  UserSaves(Consumer<Path> saved) {
    this.saved = saved;
  }

  @Override
  public void stateChanging(IFileBuffer buffer) {
    if (buffer.isDirty()) {
      saving.add(buffer);
    }
  }

  @Override
  public void dirtyStateChanged(IFileBuffer buffer, boolean isDirty) {
    IPath location = buffer.getLocation();
    if (saving.remove(buffer) && !isDirty && location != null) {
      IFile file = FileBuffers.getWorkspaceFileAtLocation(location);
      if (file == null) {
        saved.accept(WorkspacePaths.real(location.toPath()));
      } else {
        WorkspacePaths.of(file).ifPresent(saved);
      }
    }
  }

  @Override
  public void bufferContentAboutToBeReplaced(IFileBuffer buffer) {
    saving.remove(buffer);
  }

  @Override
  public void stateChangeFailed(IFileBuffer buffer) {
    saving.remove(buffer);
  }

  @Override
  public void stateValidationChanged(IFileBuffer buffer, boolean isValidated) {
    saving.remove(buffer);
  }

  @Override
  public void bufferDisposed(IFileBuffer buffer) {
    saving.remove(buffer);
  }

  @Override
  public void bufferCreated(IFileBuffer buffer) {}

  @Override
  public void bufferContentReplaced(IFileBuffer buffer) {}

  @Override
  public void underlyingFileMoved(IFileBuffer buffer, IPath path) {}

  @Override
  public void underlyingFileDeleted(IFileBuffer buffer) {}
}
