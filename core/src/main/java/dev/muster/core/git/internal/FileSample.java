package dev.muster.core.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.files.internal.Digests;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * As much of a file as it takes to know a copy of it.
 *
 * @param start its first {@link #BYTES} bytes, one character for each
 */
record FileSample(long size, String start) {
  static final int BYTES = 64 * 1024;

  static FileSample of(long size, byte[] content) {
    return new FileSample(
        size, new String(content, 0, Math.min(content.length, BYTES), ISO_8859_1));
  }

  /** Empty unless it is a readable file, or a link to one. */
  static Optional<FileSample> of(Path file) {
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Optional.of(of(Files.size(file), in.readNBytes(BYTES)));
    } catch (IOException goneOrUnreadable) {
      return Optional.empty();
    }
  }

  /** The same for either kind of line end, since git changes those as it stores a file. */
  String digest() {
    return Digests.hex(size > BYTES ? size + " " + start : start.replace("\r\n", "\n"), 16);
  }

  /** Those that are not blank, stripped; none of a file that is large or binary. */
  List<String> lines() {
    return size > BYTES || start.indexOf('\0') >= 0
        ? List.of()
        : new String(start.getBytes(ISO_8859_1), UTF_8)
            .replace("\uFEFF", "")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .toList();
  }
}
