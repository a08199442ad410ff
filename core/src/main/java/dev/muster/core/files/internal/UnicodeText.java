package dev.muster.core.files.internal;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * A file's bytes as text: UTF-8, or any Unicode with a byte order mark. Nothing else is guessed at,
 * since a guess garbles every code page but one.
 *
 * @param text without the mark
 */
public record UnicodeText(String text, Charset charset) {
  /** Bytes are not such text. The message is to follow the file's name. */
  public static final class NotUnicodeException extends IOException {
    private NotUnicodeException() {
      super("it is not UTF-8 text; save it as UTF-8");
    }
  }

  /** Refuses a NUL too, which stands in binary files and in UTF-16 without a mark. */
  public static UnicodeText decode(byte[] bytes) throws IOException {
    StringWriter out = new StringWriter(bytes.length);
    try (YamlUnicodeReader in = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      in.transferTo(out);
      String text = out.toString();
      // The reader pads short input with zeros, which turns UTF-16's mark into UTF-32's.
      boolean padded = bytes.length < 4 && in.getEncoding().name().equals("UTF-32LE");
      if (text.indexOf(0) < 0 && (!padded || bytes.length == 2)) {
        return new UnicodeText(text, padded ? StandardCharsets.UTF_16LE : in.getEncoding());
      }
    } catch (CharacterCodingException notText) {
      // Refused below.
    }
    throw new NotUnicodeException();
  }
}
