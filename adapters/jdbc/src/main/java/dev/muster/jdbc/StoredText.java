package dev.muster.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;

/**
 * Text as bytes, with nothing lost. It is UTF-8, except that half a surrogate pair, which streamed
 * text can end on and which UTF-8 would replace, takes three bytes like any other character of its
 * size (the encoding known as WTF-8). Bytes also compare alike under every collation.
 */
final class StoredText {
  private StoredText() {}

  static byte[] encode(String text) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(0);
    int from = 0;
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        out.writeBytes(text.substring(from, at).getBytes(UTF_8));
        out.write(0xED);
        out.write(0x80 | ((point >> 6) & 0x3F));
        out.write(0x80 | (point & 0x3F));
        from = at + 1;
      }
      at += Character.charCount(point);
    }
    if (from == 0) {
      return text.getBytes(UTF_8);
    }
    out.writeBytes(text.substring(from).getBytes(UTF_8));
    return out.toByteArray();
  }

  static String decode(byte[] bytes) {
    StringBuilder text = new StringBuilder(0);
    int from = 0;
    for (int at = 0; at + 2 < bytes.length; at++) {
      if (at >= from && bytes[at] == (byte) 0xED && (bytes[at + 1] & 0xE0) == 0xA0) {
        text.append(new String(bytes, from, at - from, UTF_8));
        text.append((char) (0xD000 | ((bytes[at + 1] & 0x3F) << 6) | (bytes[at + 2] & 0x3F)));
        from = at + 3;
      }
    }
    String rest = new String(bytes, from, bytes.length - from, UTF_8);
    return from == 0 ? rest : text.append(rest).toString();
  }

  /** A column's bytes. Some drivers give null for none. */
  static byte[] bytes(ResultSet row, int column) throws SQLException {
    return Objects.requireNonNullElse(row.getBytes(column), new byte[0]);
  }

  /** Bytes above every text that starts with the prefix, and below every later one. */
  static byte[] endOfPrefix(byte[] prefix) {
    byte[] end = Arrays.copyOf(prefix, prefix.length + 1);
    end[prefix.length] = (byte) 0xFF;
    return end;
  }
}
