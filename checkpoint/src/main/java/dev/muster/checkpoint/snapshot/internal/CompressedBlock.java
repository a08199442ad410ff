package dev.muster.checkpoint.snapshot.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.Inflater;

/**
 * Objects that are compressed as one, since small files have much in common and little alone. The
 * label lists each one's id and length; the data is their bytes, end to end, deflated.
 */
final class CompressedBlock {
  private static final int LABEL_ENTRY = 36;
  private static final int BUFFER = 16 * 1024;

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

  /** Listings are mostly hashes, which take long to deflate and hardly shrink. */
  static CompressedBlock of(Map<ObjectId, byte[]> objects) {
    ByteBuffer label = ByteBuffer.allocate(objects.size() * LABEL_ENTRY);
    ByteArrayOutputStream data = new ByteArrayOutputStream(BUFFER);
    for (boolean listings : new boolean[] {false, true}) {
      List<byte[]> part = new ArrayList<>();
      objects.forEach(
          (id, bytes) -> {
            if (Listings.mayBeOne(bytes) == listings) {
              Hashes.put(label, id).putInt(bytes.length);
              part.add(bytes);
            }
          });
      deflate(part, listings ? Deflater.NO_COMPRESSION : Deflater.BEST_SPEED, listings, data);
    }
    return new CompressedBlock(label.array(), data.toByteArray());
  }

  /** A stream that has been flushed can be continued by another. */
  private static void deflate(List<byte[]> part, int level, boolean last, OutputStream to) {
    Deflater deflater = new Deflater(level, true);
    try {
      DeflaterOutputStream out = new DeflaterOutputStream(to, deflater, BUFFER, true);
      for (byte[] bytes : part) {
        out.write(bytes);
      }
      if (last) {
        out.finish();
      } else {
        out.flush();
      }
    } catch (IOException e) {
      throw new AssertionError("it writes to memory", e);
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
