package dev.muster.checkpoint.snapshot.domain;

import java.util.HexFormat;

/** The SHA-256 of a stored object, in four parts from the first byte to the last. */
public record ObjectId(long a, long b, long c, long d) {
  /** Stands where there is no object. */
  public static final ObjectId NONE = new ObjectId(0, 0, 0, 0);

  /**
   * Reads what {@link #toString} wrote.
   *
   * @throws IllegalArgumentException unless it is 64 hexadecimal digits
   */
  public static ObjectId parse(String hex) {
    if (hex.length() != 64) {
      throw new IllegalArgumentException("an object's id has 64 digits, not " + hex.length());
    }
    return new ObjectId(part(hex, 0), part(hex, 16), part(hex, 32), part(hex, 48));
  }

  private static long part(String hex, int from) {
    return HexFormat.fromHexDigitsToLong(hex, from, from + 16);
  }

  @Override
  public String toString() {
    HexFormat hex = HexFormat.of();
    return hex.toHexDigits(a) + hex.toHexDigits(b) + hex.toHexDigits(c) + hex.toHexDigits(d);
  }
}
