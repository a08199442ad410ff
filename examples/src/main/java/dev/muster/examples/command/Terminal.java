package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.concurrent.CompletableFuture;

/**
 * A command's ties to its user.
 *
 * @param keyboard whether a person types the input
 * @param screen whether {@code err} is a terminal that can redraw a line
 * @param stop completes when the user asks the command to stop
 */
record Terminal(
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

  private static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(new OutputStreamWriter(stream, UTF_8), true);
  }
}
