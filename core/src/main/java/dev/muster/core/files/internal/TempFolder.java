package dev.muster.core.files.internal;

import dev.muster.core.MusterException;
import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder that only this user can read, and that is removed on closing. */
public record TempFolder(Path path) implements AutoCloseable {
  public static Path systemFolder() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }

  /** A new one, whose name begins with the prefix. */
  public static TempFolder in(Path parent, String prefix) {
    try {
      OwnerOnly.createFolders(parent);
      return new TempFolder(Files.createTempDirectory(parent, prefix));
    } catch (IOException e) {
      throw new MusterException(
          "no folder can be made in " + parent + ": " + Failures.describe(e), e);
    }
  }

  @Override
  public void close() {
    PortableFiles.deleteQuietly(path);
  }
}
