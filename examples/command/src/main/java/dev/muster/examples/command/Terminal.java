package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * A command's ties to its user.
 *
 * @param keyboard whether a person types the input
 * @param screen whether {@code err} is a terminal that can redraw a line
 * @param stop completes when the user asks the command to stop
 * @param display whether {@code out} is a terminal
 * @param bytes writes to the same stream as {@code out}, what need not be UTF-8
 * @param program the word with which the user's shell starts this command
 */
public record Terminal(
    InputStream in,
    PrintWriter out,
    PrintWriter err,
    boolean keyboard,
    boolean screen,
    CompletableFuture<Void> stop,
    boolean display,
    Consumer<byte[]> bytes,
    String program) {
  /** For output that goes to no terminal, from a command that is called {@code muster}. */
  public Terminal(
      InputStream in,
      PrintWriter out,
      PrintWriter err,
      boolean keyboard,
      boolean screen,
      CompletableFuture<Void> stop) {
    this(
        in,
        out,
        err,
        keyboard,
        screen,
        stop,
        false,
        raw -> out.print(new String(raw, UTF_8)),
        "muster");
  }

  /** Java cannot tell which single stream is a terminal, so the launcher says. */
  static Terminal ofProcess() {
    return new Terminal(
        System.in,
        writer(System.out),
        writer(System.err),
        Boolean.getBoolean("muster.keyboard"),
        Boolean.getBoolean("muster.screen"),
        new CompletableFuture<>(),
        Boolean.getBoolean("muster.display"),
        System.out::writeBytes,
        System.getProperty("muster.program", "muster"));
  }

  /** All of the input as text, or nothing if the user asks to stop first. */
  String readInput(int mostBytes) {
    CompletableFuture<byte[]> read = new CompletableFuture<>();
    // A read cannot be interrupted, so it is left behind on a thread that does not keep us alive.
    Thread reader =
        new Thread(
            () -> {
              try {
                read.complete(in.readNBytes(mostBytes + 1));
              } catch (IOException e) {
                read.completeExceptionally(e);
              }
            },
            "muster-input");
    reader.setDaemon(true);
    reader.start();
    stop.thenRun(() -> read.complete(new byte[0]));
    try {
      byte[] bytes = read.join();
      if (bytes.length > mostBytes) {
        throw new MusterException("standard input is longer than " + mostBytes + " bytes");
      }
      return decode(bytes);
    } catch (CompletionException e) {
      throw new MusterException("standard input cannot be read: " + e.getMessage(), e);
    }
  }

  /** As the library reads a user's file: UTF-8, or any Unicode with a byte order mark. */
  private static String decode(byte[] bytes) {
    String refusal = "standard input is not UTF-8 text; save it as UTF-8";
    StringWriter text = new StringWriter();
    try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
      reader.transferTo(text);
    } catch (IOException e) {
      throw new MusterException(refusal, e);
    }
    // UTF-16 without a mark is valid UTF-8, with a NUL beside each letter.
    if (text.toString().indexOf(0) >= 0) {
      throw new MusterException(refusal);
    }
    return text.toString();
  }

  private static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(new OutputStreamWriter(stream, UTF_8), true);
  }
}
