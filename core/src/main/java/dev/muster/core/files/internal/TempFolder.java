package dev.muster.core.files.internal;

import dev.muster.core.MusterException;
import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A folder that only this user can read, and that is removed on closing. */
public record TempFolder(Path path) implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TempFolder.class);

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
    try {
      if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
        PortableFiles.deleteTree(path);
      }
    } catch (IOException e) {
      LOG.warn("{} could not be removed", path, e);
    }
  }
}
