package dev.muster.orchestration.preset.internal;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Optional;

/** Reads text however an editor saved it, and writes it so that it is on the disk. */
final class TextFiles {
  static final int MIB = 1 << 20;

  private TextFiles() {}

  /** The text of a regular file, at a path with no link at its end. */
  static String read(Path file, int mostBytes) throws Unreadable {
    // Opening a named pipe would wait for ever.
    if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
      throw new Unreadable("it is not a regular file");
    }
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      byte[] bytes = in.readNBytes(mostBytes + 1);
      if (bytes.length > mostBytes) {
        throw new Unreadable("it is larger than the limit of " + mostBytes / MIB + " MiB");
      }
      String text = decode(bytes);
      if (text.indexOf(0) >= 0) {
        throw new Unreadable("it is not text");
      }
      // DOS's mark for the end of a file.
      return text.endsWith("\032") ? text.substring(0, text.length() - 1) : text;
    } catch (CharacterCodingException e) {
      throw new Unreadable("it is not text", e);
    } catch (IOException e) {
      throw Unreadable.of(e);
    }
  }

  private static String decode(byte[] bytes) throws CharacterCodingException {
    Optional<Charset> wide = wide(bytes);
    String text =
        wide.isPresent()
            ? wide.get().newDecoder().decode(ByteBuffer.wrap(bytes)).toString()
            : narrow(bytes);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** UTF-16 or UTF-32 by its mark, or UTF-16 by the zero halves of its ASCII characters. */
  private static Optional<Charset> wide(byte[] bytes) {
    String start = HexFormat.of().formatHex(bytes, 0, Math.min(4, bytes.length));
    if (start.equals("fffe0000") || start.equals("0000feff")) {
      return Optional.of(Charset.forName("UTF-32"));
    }
    if (start.startsWith("fffe") || start.startsWith("feff")) {
      return Optional.of(StandardCharsets.UTF_16);
    }
    int[] zeros = new int[2];
    for (int i = 0; i < bytes.length; i++) {
      zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
    }
    int most = Math.max(zeros[0], zeros[1]);
    return most > bytes.length / 8 && Math.min(zeros[0], zeros[1]) <= most / 8
        ? Optional.of(zeros[0] > zeros[1] ? UTF_16BE : UTF_16LE)
        : Optional.empty();
  }

  /**
   * UTF-8, with each byte that is not read as windows-1252: appending makes files that are both.
   */
  private static String narrow(byte[] bytes) {
    Charset windows = Charset.forName("windows-1252");
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(bytes.length);
    int strays = 0;
    while (decoder.decode(in, out, true).isError()) {
      out.put(new String(new byte[] {in.get()}, windows));
      strays++;
    }
    String text = out.flip().toString();
    // Where strays are the rule, the rare pair that is valid UTF-8 is so by chance.
    boolean mostlyStrays = strays * 2L > text.chars().filter(c -> c > 127).count();
    return mostlyStrays ? new String(bytes, windows) : text;
  }

  /** Fills a file and waits for the disk. */
  static void write(Path file, byte[] bytes) throws IOException {
    try (FileChannel out =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.WRITE, NOFOLLOW_LINKS)) {
      for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
        out.write(rest);
      }
      out.force(true);
    }
  }

  /** Renames in one step, and waits for the disk where a folder can be flushed. */
  static void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    try (FileChannel folder = FileChannel.open(requireNonNull(to.getParent()))) {
      folder.force(true);
    } catch (IOException ignored) {
      // Windows cannot open a folder, and the rename has been made.
    }
  }
}
