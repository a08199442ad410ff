package dev.muster.core.git.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;

/**
 * An index file of our own, for {@link Git#withIndex}, so that the user's is never written. Every
 * method blocks.
 */
public record PrivateIndex(Path file) {
  /**
   * Starts again from another index, whose cached sizes and times save reading every file.
   *
   * @return false if there is none, which leaves this one empty
   */
  public boolean copyFrom(Path other) throws IOException {
    delete();
    try {
      // Git trusts no entry that is as new as its index, so the copy must not look newer.
      FileTime written = Files.getLastModifiedTime(other);
      Files.setLastModifiedTime(Files.copy(other, file), written);
      return true;
    } catch (NoSuchFileException e) {
      if (Files.exists(other)) {
        throw e;
      }
      return false;
    }
  }

  /** Removes the lock that a git which was killed leaves behind. */
  public void unlock() throws IOException {
    Files.deleteIfExists(file.resolveSibling(file.getFileName() + ".lock"));
  }

  public void delete() throws IOException {
    unlock();
    Files.deleteIfExists(file);
  }
}
