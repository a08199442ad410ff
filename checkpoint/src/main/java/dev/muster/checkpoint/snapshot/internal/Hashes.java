package dev.muster.checkpoint.snapshot.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Object ids from content, and to and from bytes. */
public final class Hashes {
  private Hashes() {}

  public static ObjectId of(byte[] content) {
    try {
      return get(ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(content)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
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
