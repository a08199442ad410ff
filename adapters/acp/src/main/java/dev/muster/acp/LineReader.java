package dev.muster.acp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a stream into UTF-8 lines, and never holds more than {@link #LIMIT} bytes of one. */
final class LineReader {
  static final int LIMIT = 64 * 1024 * 1024;
  private static final int CHUNK = 64 * 1024;

  private final InputStream in;
  private final byte[] chunk = new byte[CHUNK];
  private int position;
  private int end;

  LineReader(InputStream in) {
    this.in = in;
  }

  /** The next line, without byte order mark or surrounding space; null at the stream's end. */
  @Nullable String next() throws IOException {
    byte[] line = new byte[0];
    int size = 0;
    while (fill()) {
      int start = position;
      while (position < end && chunk[position] != '\n') {
        position++;
      }
      int count = position - start;
      if (size + count > LIMIT) {
        throw new TooLongException();
      }
      if (size + count > line.length) {
        line = Arrays.copyOf(line, Math.min(LIMIT, Math.max(size + count, 2 * size)));
      }
      System.arraycopy(chunk, start, line, size, count);
      size += count;
      if (position < end) {
        position++;
        return decode(line, size);
      }
    }
    return size == 0 ? null : decode(line, size);
  }

  private boolean fill() throws IOException {
    if (position == end) {
      position = 0;
      end = Math.max(0, in.read(chunk));
    }
    return position < end;
  }

  private static String decode(byte[] bytes, int size) {
    String line = new String(bytes, 0, size, UTF_8);
    return (line.startsWith("\uFEFF") ? line.substring(1) : line).strip();
  }

  /** A line is longer than the limit. */
  static final class TooLongException extends IOException {}
}
