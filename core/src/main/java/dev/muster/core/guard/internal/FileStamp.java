package dev.muster.core.guard.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What the file system says of a file or a link, without reading it.
 *
 * @param changed the time of its last change, which on Unix no program can set
 */
public record FileStamp(long size, Instant changed, boolean isFolder) {
  /** Empty if there is nothing at the path. */
  public static Optional<FileStamp> of(Path path) {
    boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
    String time = unix ? "ctime" : "lastModifiedTime";
    try {
      Map<String, Object> found =
          Files.readAttributes(
              path, (unix ? "unix:" : "") + "size,isDirectory," + time, NOFOLLOW_LINKS);
      return found.get("size") instanceof Long size && found.get(time) instanceof FileTime at
          ? Optional.of(
              new FileStamp(size, at.toInstant(), Boolean.TRUE.equals(found.get("isDirectory"))))
          : Optional.empty();
    } catch (IOException nothingThere) {
      return Optional.empty();
    }
  }

  /** When the path last changed. For one that is gone, that is when the folder above it did. */
  public static Instant changedAt(Path path) {
    Path parent = path.getParent();
    return of(path)
        .map(FileStamp::changed)
        .orElseGet(() -> parent == null ? Instant.EPOCH : changedAt(parent));
  }
}
