package dev.muster.review.change.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.UnicodeText;
import dev.muster.core.internal.Failures;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.change.internal.domain.DiffParser;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Reads the files that users hand to a review. Every call blocks, and throws a {@link
 * MusterException} that names the file if it cannot be read.
 */
public final class ReviewInputFiles {
  private static final int LONGEST_BYTE_ORDER_MARK = 4;

  private ReviewInputFiles() {}

  /**
   * A file's {@linkplain UnicodeText text}, with line feeds for its line breaks.
   *
   * @param what such as "the prompt file", for a message
   */
  public static String text(String what, Path file, int limit) {
    try (InputStream in = open(what, file)) {
      byte[] bytes = in.readNBytes(limit + 1);
      if (bytes.length > limit) {
        String size = limit >= 1 << 20 ? (limit >> 20) + " MB" : (limit >> 10) + " KB";
        throw new MusterException(what + " " + file + " is larger than the limit of " + size);
      }
      return UnicodeText.decode(bytes).text().replace("\r\n", "\n").replace('\r', '\n');
    } catch (IOException e) {
      throw unreadable(what, file, e);
    }
  }

  /**
   * Parses a diff without ever holding two copies of it. A diff carries the bytes of the files that
   * it changes, whatever their encodings, so bytes that are not text are replaced and not refused.
   */
  public static ParsedDiff diff(Path file) {
    try (InputStream in = new BufferedInputStream(open("the diff", file))) {
      if (Files.size(file) > Diff.MAX_SIZE) {
        throw new IllegalArgumentException(
            "the diff is larger than the limit of 64 MB; review less of it at once");
      }
      Reader reader = new InputStreamReader(in, charsetAtStartOf(in));
      DiffParser parser = new DiffParser();
      char[] buffer = new char[1 << 16];
      for (int count = reader.read(buffer); count >= 0; count = reader.read(buffer)) {
        parser.feed(new String(buffer, 0, count));
      }
      return parser.finish();
    } catch (IOException e) {
      throw unreadable("the diff", file, e);
    }
  }

  /** PowerShell saves the output of {@code git diff} as UTF-16 with a byte order mark. */
  private static Charset charsetAtStartOf(InputStream in) throws IOException {
    in.mark(LONGEST_BYTE_ORDER_MARK);
    byte[] start = in.readNBytes(LONGEST_BYTE_ORDER_MARK);
    in.reset();
    try {
      return UnicodeText.decode(start).charset();
    } catch (UnicodeText.NotUnicodeException cutInsideACharacter) {
      return UTF_8;
    }
  }

  private static InputStream open(String what, Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new MusterException(what + " " + file + " is a folder, not a file");
    }
    // Unlike the stream of a channel, this one also works on a pipe.
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      return new FileInputStream(file.toFile());
    }
    return Files.newInputStream(file);
  }

  public static MusterException unreadable(String what, Path file, IOException e) {
    String why;
    if (e instanceof NoSuchFileException) {
      why = "does not exist";
    } else if (e instanceof UnicodeText.NotUnicodeException) {
      why = "cannot be read: " + e.getMessage();
    } else {
      why = "cannot be read: " + Failures.describe(e);
    }
    return new MusterException(what + " " + file + " " + why, e);
  }
}
