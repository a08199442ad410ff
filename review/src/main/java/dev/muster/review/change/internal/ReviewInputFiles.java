package dev.muster.review.change.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Reads the files that users hand over, however their editor saved them. */
public final class ReviewInputFiles {
  private ReviewInputFiles() {}

  /**
   * A file of UTF-8, or of UTF-16 with a byte order mark, with line feeds for its line breaks.
   *
   * @param what such as "the prompt file", for a message
   * @param guess whether other bytes are read as Windows-1252, not refused
   */
  public static String read(String what, Path file, int limit, boolean guess) {
    byte[] bytes;
    try (InputStream in = open(what, file)) {
      bytes = in.readNBytes(limit + 1);
    } catch (IOException e) {
      throw unreadable(what, file, e);
    }
    if (bytes.length > limit) {
      String size = limit >= 1 << 20 ? (limit >> 20) + " MB" : (limit >> 10) + " KB";
      throw new MusterException(what + " " + file + " is larger than the limit of " + size);
    }
    String text;
    try {
      text = charset(bytes).newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      if (!guess) {
        throw new MusterException(what + " " + file + " is not UTF-8; save it as that", e);
      }
      text = new String(bytes, Charset.forName("windows-1252"));
    }
    if (text.indexOf('\0') >= 0) {
      throw new MusterException(what + " " + file + " is not text; save it as UTF-8");
    }
    return text.substring(text.startsWith("\uFEFF") ? 1 : 0)
        .replace("\r\n", "\n")
        .replace('\r', '\n');
  }

  /** Parses a diff without ever holding two copies of it. Bytes that are not text are replaced. */
  public static ParsedDiff diff(Path file) {
    try (InputStream in = new BufferedInputStream(open("the diff", file))) {
      if (Files.size(file) > Diff.MAX_SIZE) {
        throw new IllegalArgumentException(
            "the diff is larger than the limit of 64 MB; review less of it at once");
      }
      in.mark(2);
      Charset charset = charset(in.readNBytes(2));
      in.reset();
      Reader reader = new InputStreamReader(in, charset);
      char[] buffer = new char[1 << 16];
      return ParsedDiff.parse(
          Stream.generate(() -> next(reader, buffer))
              .takeWhile(piece -> !piece.isEmpty())
              .iterator());
    } catch (IOException e) {
      throw unreadable("the diff", file, e);
    } catch (UncheckedIOException e) {
      throw unreadable("the diff", file, requireNonNull(e.getCause()));
    }
  }

  private static String next(Reader reader, char[] buffer) {
    try {
      return new String(buffer, 0, Math.max(0, reader.read(buffer)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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

  private static Charset charset(byte[] start) {
    int mark = start.length < 2 ? 0 : ((start[0] & 0xFF) << 8) | (start[1] & 0xFF);
    return mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8;
  }

  private static MusterException unreadable(String what, Path file, IOException e) {
    return new MusterException(
        what
            + " "
            + file
            + (e instanceof NoSuchFileException
                ? " does not exist"
                : " cannot be read: " + cause(e)),
        e);
  }

  /** The JDK's message is often the path alone. */
  public static String cause(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "access to " + e.getMessage() + " is denied";
    }
    if (e instanceof FileAlreadyExistsException || e instanceof NotDirectoryException) {
      return e.getMessage() + " is not a folder";
    }
    return e instanceof NoSuchFileException
        ? e.getMessage() + " does not exist"
        : String.valueOf(e.getMessage());
  }
}
