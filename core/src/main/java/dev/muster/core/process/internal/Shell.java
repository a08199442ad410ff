package dev.muster.core.process.internal;

import dev.muster.core.text.internal.Excerpts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Runs a user's own command line in the platform's shell. */
public final class Shell {
  private static final int OUTPUT_BYTES = 16 * 1024;

  private Shell() {}

  /**
   * How a command ended.
   *
   * @param exitCode empty if it was stopped by an interrupt
   * @param output the end of its standard output and error, without colour codes
   */
  public record Result(OptionalInt exitCode, String output) {}

  /**
   * Runs a command with no input until it exits or this thread is interrupted, then ends whatever
   * it left running.
   */
  public static Result run(String command, Path folder, Set<String> privateVariables)
      throws IOException {
    List<String> words = Programs.shellLine(command, Programs.onWindows());
    Map<String, String> environment = Environments.inherited(privateVariables);
    environment.put(Orphans.markerFor(folder), "1");
    ProcessTree tree = ProcessTree.start(words, folder, environment, true);
    Process process = tree.process();
    OutputCapture output =
        OutputCapture.tail(process.getInputStream(), OUTPUT_BYTES, "muster-shell-output");
    OptionalInt exitCode = OptionalInt.empty();
    try {
      try {
        process.getOutputStream().close();
        while (!process.waitFor(1, TimeUnit.SECONDS)) {
          tree.remember();
        }
        exitCode = OptionalInt.of(process.exitValue());
      } finally {
        tree.end(Duration.ZERO);
        process.getErrorStream().close();
        output.join(Duration.ofSeconds(2));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    String text = Excerpts.withoutColours(output.text());
    return new Result(exitCode, output.isCut() ? "[earlier output left out]\n" + text : text);
  }
}
