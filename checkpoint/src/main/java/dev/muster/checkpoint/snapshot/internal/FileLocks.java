package dev.muster.checkpoint.snapshot.internal;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Locks that exclude other processes and other holders in this one, and that die with a process.
 *
 * <p>On POSIX, closing any descriptor of a file drops the process's lock on it, so a second holder
 * in this JVM must not even open the file. It is stopped by a shared lock on a guard file: that
 * never blocks another process, but the JVM refuses it twice, across class loaders too.
 */
final class FileLocks {
  private FileLocks() {}

  static Optional<SnapshotStore.Lock> tryLock(Path file) throws IOException {
    FileChannel guard = locked(file.resolveSibling(file.getFileName() + ".guard"), true);
    if (guard == null) {
      return Optional.empty();
    }
    FileChannel real = null;
    try {
      real = locked(file, false);
      FileChannel held = real;
      return held == null ? Optional.empty() : Optional.of(() -> release(held, guard));
    } finally {
      if (real == null) {
        guard.close();
      }
    }
  }

  private static @Nullable FileChannel locked(Path file, boolean shared) throws IOException {
    FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
    boolean held = false;
    try {
      held = channel.tryLock(0, 1, shared) != null;
      return held ? channel : null;
    } catch (OverlappingFileLockException heldHere) {
      return null;
    } finally {
      if (!held) {
        channel.close();
      }
    }
  }

  private static void release(FileChannel real, FileChannel guard) {
    try (guard) {
      real.close();
    } catch (IOException e) {
      throw new MusterException("a lock could not be released: " + e.getMessage(), e);
    }
  }
}
