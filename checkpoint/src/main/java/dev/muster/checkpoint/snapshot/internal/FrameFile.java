package dev.muster.checkpoint.snapshot.internal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A file of checksummed frames, which is only ever added to. Not thread-safe.
 *
 * <p>A frame is a header, a label and data. The header has a magic number, the frame's type, the
 * two lengths, the CRC-32C of the label and of the data, and one of itself and its offset. So a
 * reader can index the file without reading data, and find its way again after damage. It uses no
 * channel, which an interrupt of one caller would close for all.
 */
final class FrameFile implements AutoCloseable {
  private static final int MAGIC = 0x4D_53_4E_50;
  private static final int HEADER = 25;
  private static final int SEARCH = 1 << 16;

  private final RandomAccessFile file;
  private long end;
  private long unreadable;

  /** Where a frame lies. */
  record Frame(long offset, int type, int labelLength, int dataLength, int labelSum, int dataSum) {
    long end() {
      return offset + HEADER + labelLength + dataLength;
    }
  }

  FrameFile(Path path) throws IOException {
    file = new RandomAccessFile(path.toFile(), "rw");
  }

  /** Where the frames that have been read or written end. */
  long end() {
    return end;
  }

  /** How many bytes were passed over as damaged. */
  long unreadable() {
    return unreadable;
  }

  boolean hasMore() throws IOException {
    return file.length() != end;
  }

  /**
   * Hands over each new whole frame with its label. One that the reader refuses counts as damaged.
   * No other writer may be at work.
   */
  void readNew(BiPredicate<Frame, ByteBuffer> reader) throws IOException {
    long length = file.length();
    if (length < end) {
      throw new IOException("its log was cut short while it was open");
    }
    while (length - end >= HEADER) {
      Frame frame = header(ByteBuffer.wrap(read(end, HEADER)), 0, end);
      if (frame == null) {
        skipTo(nextHeader(end + 1, length));
      } else if (frame.end() > length) {
        return;
      } else {
        byte[] label = read(end + HEADER, frame.labelLength());
        if (sum(label) == frame.labelSum() && reader.test(frame, ByteBuffer.wrap(label))) {
          end = frame.end();
        } else {
          skipTo(frame.end());
        }
      }
    }
  }

  private void skipTo(long offset) {
    unreadable += offset - end;
    end = offset;
  }

  private long nextHeader(long from, long length) throws IOException {
    for (long at = from; length - at >= HEADER; at += SEARCH) {
      ByteBuffer bytes = ByteBuffer.wrap(read(at, (int) Math.min(SEARCH + HEADER, length - at)));
      for (int i = 0; i + HEADER <= bytes.limit(); i++) {
        if (header(bytes, i, at + i) != null) {
          return at + i;
        }
      }
    }
    return length;
  }

  private static @Nullable Frame header(ByteBuffer bytes, int at, long offset) {
    if (bytes.getInt(at) != MAGIC) {
      return null;
    }
    Frame frame =
        new Frame(
            offset,
            bytes.get(at + 4),
            bytes.getInt(at + 5),
            bytes.getInt(at + 9),
            bytes.getInt(at + 13),
            bytes.getInt(at + 17));
    return frame.labelLength() >= 0
            && frame.dataLength() >= 0
            && bytes.getInt(at + 21) == headerSum(frame)
        ? frame
        : null;
  }

  private static ByteBuffer putFields(ByteBuffer out, Frame frame) {
    return out.put((byte) frame.type())
        .putInt(frame.labelLength())
        .putInt(frame.dataLength())
        .putInt(frame.labelSum())
        .putInt(frame.dataSum());
  }

  private static int headerSum(Frame frame) {
    return sum(putFields(ByteBuffer.allocate(HEADER).putLong(frame.offset()), frame).array());
  }

  /** A frame's data; empty if it does not match its checksum. */
  Optional<byte[]> data(Frame frame) throws IOException {
    return Optional.of(read(frame.end() - frame.dataLength(), frame.dataLength()))
        .filter(data -> sum(data) == frame.dataSum());
  }

  /** Adds a frame after the last whole one, in place of any that a crash left half-written. */
  Frame append(int type, byte[] label, byte[] data, boolean durably) throws IOException {
    Frame frame = new Frame(end, type, label.length, data.length, sum(label), sum(data));
    ByteBuffer bytes = ByteBuffer.allocate(HEADER + label.length + data.length).putInt(MAGIC);
    putFields(bytes, frame).putInt(headerSum(frame)).put(label).put(data);
    try {
      if (hasMore()) {
        file.setLength(end);
      }
      file.seek(end);
      file.write(bytes.array());
      if (durably) {
        sync();
      }
    } catch (IOException e) {
      try {
        file.setLength(end);
      } catch (IOException again) {
        e.addSuppressed(again);
      }
      throw e;
    }
    end = frame.end();
    return frame;
  }

  void sync() throws IOException {
    file.getFD().sync();
  }

  private byte[] read(long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(offset);
    file.readFully(bytes);
    return bytes;
  }

  static int sum(byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
