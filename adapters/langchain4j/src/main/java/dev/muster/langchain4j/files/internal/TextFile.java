package dev.muster.langchain4j.files.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;
import static java.util.Objects.requireNonNull;

import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.UnicodeText;
import dev.muster.core.files.internal.UnicodeText.NotUnicodeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A file's text, and how it is stored. Encoding the same text gives back the same bytes.
 *
 * @param mark whether it starts with a byte order mark, which is not part of the text
 */
record TextFile(String text, Charset charset, boolean mark) {
  static final int MAX_BYTES = 8 << 20;
  private static final String MARK = "\uFEFF";

  static TextFile empty() {
    return new TextFile("", UTF_8, false);
  }

  /** Throws {@link NotUnicodeException} for text in another encoding. */
  static TextFile read(Path file) throws IOException {
    BasicFileAttributes kind = Files.readAttributes(file, BasicFileAttributes.class);
    if (!kind.isRegularFile()) {
      throw new IOException(kind.isDirectory() ? "it is a folder" : "it is not a regular file");
    }
    if (kind.size() > MAX_BYTES) {
      throw tooLarge();
    }
    try (InputStream in = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw tooLarge();
      }
      return decode(bytes);
    }
  }

  /** Writes another text to a file, stored as this one is, and makes any folder that is missing. */
  void write(Path file, String other) throws IOException {
    byte[] bytes = encode(other);
    if (Files.exists(file)) {
      requireWritable(file);
    } else {
      Files.createDirectories(requireNonNull(file.getParent()));
    }
    AtomicFile.write(file, bytes);
  }

  /** A rename needs only the folder to be writable, and root may write any file. */
  private static void requireWritable(Path file) throws IOException {
    PosixFileAttributeView posix = Files.getFileAttributeView(file, PosixFileAttributeView.class);
    if (!Files.isWritable(file)
        || (posix != null && !posix.readAttributes().permissions().contains(OWNER_WRITE))) {
      throw new IOException("the file is read-only");
    }
  }

  private byte[] encode(String other) throws IOException {
    ByteBuffer encoded;
    try {
      encoded = charset.newEncoder().encode(CharBuffer.wrap(mark ? MARK + other : other));
    } catch (CharacterCodingException e) {
      throw new IOException("the new text has a character that " + charset + " cannot hold", e);
    }
    if (encoded.remaining() > MAX_BYTES) {
      throw tooLarge();
    }
    byte[] bytes = new byte[encoded.remaining()];
    encoded.get(bytes);
    return bytes;
  }

  private static TextFile decode(byte[] bytes) throws IOException {
    UnicodeText decoded;
    try {
      decoded = UnicodeText.decode(bytes);
    } catch (NotUnicodeException e) {
      // A search names the text files that it could not read, and only counts images and the like.
      throw IntStream.range(0, bytes.length).anyMatch(i -> bytes[i] == 0)
          ? new IOException("it is binary, or not UTF-8 text; if it is text, save it as UTF-8", e)
          : e;
    }
    for (boolean mark : List.of(false, true)) {
      if (Arrays.equals(bytes, ((mark ? MARK : "") + decoded.text()).getBytes(decoded.charset()))) {
        return new TextFile(decoded.text(), decoded.charset(), mark);
      }
    }
    // An edit would change other bytes too, since the JDK's UTF-32 reader lets some faults pass.
    throw new IOException("it is not valid " + decoded.charset() + "; save it as UTF-8");
  }

  static IOException tooLarge() {
    return new IOException("the file tools take files of at most " + (MAX_BYTES >> 20) + " MiB");
  }
}
