package dev.muster.core.files.internal;

import dev.muster.core.files.spi.FileEvents;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The watch on one tree, through a {@link Watcher} that several share. */
final class WatchedTree implements FileEvents.Watch {
  private final Watcher watcher;
  private final Path root;
  private final Consumer<String> changed;
  private final Runnable release;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean pastTheLimit;
  private volatile @Nullable Object rootIdentity;

  WatchedTree(Watcher watcher, Path root, Consumer<String> changed, Runnable release) {
    this.watcher = watcher;
    this.root = root;
    this.changed = changed;
    this.release = release;
  }

  @Override
  public void cover(String folder) {
    if (pastTheLimit || closed.get()) {
      return;
    }
    if (folder.isEmpty()) {
      rootIdentity = identity();
    }
    try {
      watcher.add(this, FileNames.resolve(root, folder), folder);
    } catch (NoSuchFileException | NotDirectoryException | AccessDeniedException e) {
      // Its parent will tell when that changes.
    } catch (IOException | ClosedWatchServiceException e) {
      // Half a tree's watches are of no use, and the user's other programs need them.
      pastTheLimit = true;
      watcher.remove(this);
    }
  }

  @Override
  public boolean flush() {
    // A root that was moved aside and replaced raises no event.
    Object covered = rootIdentity;
    return !pastTheLimit
        && !closed.get()
        && covered != null
        && covered.equals(identity())
        && watcher.flush();
  }

  void changed(String path) {
    changed.accept(path);
  }

  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      watcher.remove(this);
      release.run();
    }
  }

  private @Nullable Object identity() {
    try {
      return Files.readAttributes(root, BasicFileAttributes.class).fileKey();
    } catch (IOException gone) {
      return null;
    }
  }
}
