package dev.muster.checkpoint.snapshot.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/**
 * Objects that are compressed as one, since small files have much in common and little alone. The
 * label lists each one's id and length; the data is their bytes, end to end, deflated.
 */
final class CompressedBlock {
  private static final int LABEL_ENTRY = 36;

  /** The most that deflating can shrink anything by. */
  private static final long BEST_RATIO = 1032;

  private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

  final byte[] label;
  final byte[] data;

  private CompressedBlock(byte[] label, byte[] data) {
    this.label = label;
    this.data = data;
  }

  /** Where an object lies in a block's inflated data. */
  record Location(FrameFile.Frame frame, int blockLength, int from, int length) {}

  static CompressedBlock of(Map<ObjectId, byte[]> objects) {
    ByteBuffer label = ByteBuffer.allocate(objects.size() * LABEL_ENTRY);
    ByteBuffer plain =
        ByteBuffer.allocate(objects.values().stream().mapToInt(bytes -> bytes.length).sum());
    objects.forEach(
        (id, bytes) -> {
          Hashes.put(label, id).putInt(bytes.length);
          plain.put(bytes);
        });
    Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
    try {
      deflater.setInput(plain.array());
      deflater.finish();
      byte[] data = new byte[plain.capacity() / 2 + 1024];
      int length = 0;
      while (!deflater.finished()) {
        data = length < data.length ? data : Arrays.copyOf(data, length + length / 2);
        length += deflater.deflate(data, length, data.length - length);
      }
      return new CompressedBlock(label.array(), Arrays.copyOf(data, length));
    } finally {
      deflater.end();
    }
  }

  /** Whether a label is whole, and lists no more bytes than its frame's data could inflate to. */
  static boolean isPossible(FrameFile.Frame frame, ByteBuffer label) {
    return label.limit() % LABEL_ENTRY == 0
        && inflatedLength(label) <= Math.min(LONGEST_ARRAY, BEST_RATIO * frame.dataLength());
  }

  private static long inflatedLength(ByteBuffer label) {
    long total = 0;
    for (int at = LABEL_ENTRY - 4; at < label.limit(); at += LABEL_ENTRY) {
      total += Integer.toUnsignedLong(label.getInt(at));
    }
    return total;
  }

  /** Hands over the location of each object that a label lists. */
  static void list(FrameFile.Frame frame, ByteBuffer label, BiConsumer<ObjectId, Location> index) {
    int total = (int) inflatedLength(label);
    for (int from = 0, length; label.hasRemaining(); from += length) {
      ObjectId id = Hashes.get(label);
      length = label.getInt();
      index.accept(id, new Location(frame, total, from, length));
    }
  }

  /** Empty if the data does not inflate to that length. */
  static Optional<byte[]> inflate(byte[] data, int length) {
    Inflater inflater = new Inflater(true);
    try {
      inflater.setInput(data);
      byte[] plain = new byte[length];
      return inflater.inflate(plain) == length ? Optional.of(plain) : Optional.empty();
    } catch (DataFormatException e) {
      return Optional.empty();
    } finally {
      inflater.end();
    }
  }
}
