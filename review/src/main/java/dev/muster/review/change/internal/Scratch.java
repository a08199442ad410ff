package dev.muster.review.change.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.Platforms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A new folder that only this user can read, and that is removed on closing. */
public record Scratch(Path path) implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Scratch.class);

  public static Path systemFolder() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }

  static Scratch in(Path parent) {
    try {
      Files.createDirectories(parent);
      return new Scratch(Files.createTempDirectory(parent, "muster-review-"));
    } catch (IOException e) {
      throw new MusterException(
          "no folder can be made in " + parent + ": " + TextFiles.cause(e), e);
    }
  }

  @Override
  public void close() {
    try {
      Platforms.deleteTree(path);
    } catch (IOException e) {
      LOG.warn("{} could not be removed", path, e);
    }
  }
}
