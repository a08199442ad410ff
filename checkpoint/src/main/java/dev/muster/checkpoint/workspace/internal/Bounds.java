package dev.muster.checkpoint.workspace.internal;

import dev.muster.core.files.internal.PortableFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * What a capture takes in.
 *
 * @param leftOut folders that are never captured, such as the store's own folder
 * @param environment where the user's git settings are looked for
 * @param fileTime the milliseconds that the file system's clock reads, which is never virtual
 * @param alwaysScanned a tree of up to this many entries is scanned whatever the events say
 */
public record Bounds(
    int fileBytes,
    int entries,
    long totalBytes,
    Set<Path> leftOut,
    Map<String, String> environment,
    LongSupplier fileTime,
    int alwaysScanned) {
  static final int DEPTH = 200;
  public static final int LARGEST_FILE = 512 * 1024 * 1024;

  /** With the folders that are left out as real paths, as far as they exist by now. */
  Bounds resolved() {
    Set<Path> real = leftOut.stream().map(PortableFiles::real).collect(Collectors.toSet());
    return new Bounds(fileBytes, entries, totalBytes, real, environment, fileTime, alwaysScanned);
  }
}
