package dev.muster.core.git.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.files.internal.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A new or edited file, on disk or in a commit, as far as it takes to decide whether it is kept.
 *
 * @param start its first {@link #BYTES} bytes, one character for each; of a link, its target
 */
public record ChangedFile(GitPath path, boolean isLink, long size, String start) {
  static final int BYTES = 4 * 1024 * 1024;

  /** What is gone, unreadable or no file has no content. Blocks. */
  public static ChangedFile read(Path root, GitPath path) {
    Path file = FileNames.resolve(root, path.name());
    try {
      if (Files.isSymbolicLink(file)) {
        return of(path, true, 0, FileNames.encode(FileNames.text(Files.readSymbolicLink(file))));
      }
      if (Files.isRegularFile(file, NOFOLLOW_LINKS)) {
        try (InputStream in = Files.newInputStream(file)) {
          return of(path, false, Files.size(file), in.readNBytes(BYTES));
        }
      }
    } catch (IOException goneOrUnreadable) {
      // Git cannot read it either.
    }
    return of(path, false, 0, new byte[0]);
  }

  static ChangedFile of(GitPath path, boolean isLink, long size, byte[] start) {
    return new ChangedFile(path, isLink, size, new String(start, StandardCharsets.ISO_8859_1));
  }

  FileSample sample() {
    return new FileSample(size, start.substring(0, Math.min(start.length(), FileSample.BYTES)));
  }
}
