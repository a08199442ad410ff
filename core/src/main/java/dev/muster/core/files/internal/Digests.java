package dev.muster.core.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Digests by the algorithms that every JDK has. */
public final class Digests {
  private Digests() {}

  public static byte[] of(String algorithm, byte[]... parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      for (byte[] part : parts) {
        digest.update(part);
      }
      return digest.digest();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has " + algorithm, e);
    }
  }

  /** The first bytes of a text's SHA-256, in hex. Stored names are made of these. */
  public static String hex(String text, int bytes) {
    return HexFormat.of().formatHex(of("SHA-256", text.getBytes(UTF_8)), 0, bytes);
  }
}
