package dev.muster.core.files.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * File names as text, and back, with nothing lost.
 *
 * <p>On Unix a name is bytes, and the JDK's own conversion garbles those that the locale's charset
 * cannot read: under {@code LANG=C}, every accent. A path's URI keeps the bytes, so such names go
 * that way. They are read as UTF-8, and a byte that is not UTF-8 becomes a lone surrogate from
 * U+DC80 to U+DCFF.
 */
public final class FileNames {
  private static final int ESCAPE = 0xDC00;

  private FileNames() {}

  /** The path of an entry of a folder; the root is the empty string. */
  public static String child(String folder, String name) {
    return folder.isEmpty() ? name : folder + "/" + name;
  }

  /** A name, or a link's target, as text. */
  public static String text(Path path) {
    String text = path.toString();
    if (isPlain(text) || !hasByteNames(path)) {
      return text;
    }
    Path top = path.getFileSystem().getPath("/");
    // A URI is of an absolute path, and gains a slash if that happens to be a folder.
    String raw = top.resolve(path).toUri().getRawPath();
    int end = raw.endsWith("/") && !text.endsWith("/") ? raw.length() - 1 : raw.length();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int i = path.isAbsolute() ? 0 : 1; i < end; i += raw.charAt(i) == '%' ? 3 : 1) {
      bytes.write(
          raw.charAt(i) == '%' ? HexFormat.fromHexDigits(raw, i + 1, i + 3) : raw.charAt(i));
    }
    return decode(bytes.toByteArray());
  }

  /** The file at a relative path under a root. */
  public static Path resolve(Path root, String relative) {
    return root.resolve(path(root.getFileSystem(), relative));
  }

  /** The path that {@link #text} would give as this text, with any slash at its end. */
  public static Path path(FileSystem system, String text) {
    boolean endsInSlash = text.length() > 1 && text.endsWith("/");
    if ((isPlain(text) && !endsInSlash) || !system.getSeparator().equals("/")) {
      return system.getPath(text);
    }
    boolean absolute = text.startsWith("/");
    String escaped =
        HexFormat.of().withPrefix("%").formatHex(encode(absolute ? text.substring(1) : text));
    Path path = Path.of(URI.create("file:///" + escaped));
    return absolute ? path : path.subpath(0, path.getNameCount());
  }

  /** The bytes that a name stands for. */
  public static byte[] encode(String text) {
    if (isPlain(text)) {
      return text.getBytes(ISO_8859_1);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    text.codePoints()
        .forEach(
            point -> {
              if (point >= ESCAPE + 0x80 && point <= ESCAPE + 0xFF) {
                bytes.write(point - ESCAPE);
              } else {
                bytes.writeBytes(Character.toString(point).getBytes(UTF_8));
              }
            });
    return bytes.toByteArray();
  }

  /** The name that these bytes stand for. */
  public static String decode(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (text.indexOf('\uFFFD') < 0) {
      return text;
    }
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(in, out, true).isError()) {
      out.put((char) (ESCAPE + (in.get() & 0xFF)));
    }
    return out.flip().toString();
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) >= 0x80) {
        return false;
      }
    }
    return true;
  }

  private static boolean hasByteNames(Path path) {
    return path.getFileSystem().getSeparator().equals("/");
  }
}
