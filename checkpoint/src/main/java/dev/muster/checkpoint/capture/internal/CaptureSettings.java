package dev.muster.checkpoint.capture.internal;

import dev.muster.core.files.internal.PortableFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * The limits of a capture, and what it leaves out.
 *
 * @param leftOut folders that are never captured, such as the store's own folder
 * @param environment where the user's git settings are looked for
 * @param fileTime the milliseconds that the file system's clock reads, which is never virtual
 * @param alwaysScanned a tree of up to this many entries is scanned whatever the events say
 */
public record CaptureSettings(
    int fileBytes,
    int entries,
    long totalBytes,
    Set<Path> leftOut,
    Map<String, String> environment,
    LongSupplier fileTime,
    int alwaysScanned) {
  static final int MAX_DEPTH = 200;
  public static final int LARGEST_FILE = 512 * 1024 * 1024;

  /** With the folders that are left out as real paths, as far as they exist by now. */
  CaptureSettings resolved() {
    Set<Path> real = leftOut.stream().map(PortableFiles::real).collect(Collectors.toSet());
    return new CaptureSettings(
        fileBytes, entries, totalBytes, real, environment, fileTime, alwaysScanned);
  }
}
