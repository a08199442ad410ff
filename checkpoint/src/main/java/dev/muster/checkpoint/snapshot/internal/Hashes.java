package dev.muster.checkpoint.snapshot.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.core.files.internal.Digests;
import java.nio.ByteBuffer;

/** Object ids from content, and to and from bytes. */
public final class Hashes {
  private Hashes() {}

  public static ObjectId of(byte[] content) {
    return get(ByteBuffer.wrap(Digests.of("SHA-256", content)));
  }

  static ObjectId get(ByteBuffer in) {
    return new ObjectId(in.getLong(), in.getLong(), in.getLong(), in.getLong());
  }

  static ByteBuffer put(ByteBuffer out, ObjectId id) {
    return out.putLong(id.a()).putLong(id.b()).putLong(id.c()).putLong(id.d());
  }

  /** A quick hash of one more value. It guards against chance, not against an adversary. */
  public static long mix(long hash, long value) {
    long mixed = (hash ^ value) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L;
    return mixed ^ (mixed >>> 29);
  }
}
