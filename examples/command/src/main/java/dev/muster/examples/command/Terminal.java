package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A command's ties to its user.
 *
 * @param keyboard whether a person types the input
 * @param screen whether {@code err} is a terminal that can redraw a line
 * @param stop completes when the user asks the command to stop
 */
public record Terminal(
    InputStream in,
    PrintWriter out,
    PrintWriter err,
    boolean keyboard,
    boolean screen,
    CompletableFuture<Void> stop) {

  /** Java cannot tell which single stream is a terminal, so the launcher says. */
  static Terminal ofProcess() {
    return new Terminal(
        System.in,
        writer(System.out),
        writer(System.err),
        Boolean.getBoolean("muster.keyboard"),
        Boolean.getBoolean("muster.screen"),
        new CompletableFuture<>());
  }

  /** All of the input as UTF-8, or nothing if the user asks to stop first. */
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
      return new String(bytes, UTF_8);
    } catch (CompletionException e) {
      throw new MusterException("standard input cannot be read: " + e.getMessage(), e);
    }
  }

  private static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(new OutputStreamWriter(stream, UTF_8), true);
  }
}
