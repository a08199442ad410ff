package dev.muster.core.process.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Gives a {@link FailureExcerpt} the lines of all that is read through it. Thread-safe. */
final class ExcerptingStream extends FilterInputStream {
  /** A longer line is taken as several. It is more than the longest that is masked as a secret. */
  private static final int LONGEST_LINE = 16 * 1024;

  private final FailureExcerpt excerpt = new FailureExcerpt();
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private volatile long bytesRead;
  private boolean ended;

  ExcerptingStream(InputStream in) {
    super(in);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    take(buffer, offset, offset + count);
    return count;
  }

  private synchronized void take(byte[] buffer, int from, int to) {
    bytesRead += Math.max(0, to - from);
    int start = from;
    for (int at = from; at < to && !ended; at++) {
      int size = line.size() + at - start;
      // Between words if it can, since half of a key would not be masked.
      boolean full = size > 2 * LONGEST_LINE || (size > LONGEST_LINE && buffer[at] == ' ');
      if (buffer[at] == '\n' || full) {
        line.write(buffer, start, at - start);
        excerpt.add(line.toString(UTF_8), true);
        line.reset();
        start = buffer[at] == '\n' ? at + 1 : at;
      }
    }
    if (start < to && !ended) {
      line.write(buffer, start, to - start);
    }
  }

  long bytesRead() {
    return bytesRead;
  }

  /** Of what has been read so far. Whatever comes later is passed over. */
  synchronized String excerpt() {
    if (line.size() > 0 && !ended) {
      excerpt.add(line.toString(UTF_8), false);
    }
    ended = true;
    return excerpt.text();
  }
}
