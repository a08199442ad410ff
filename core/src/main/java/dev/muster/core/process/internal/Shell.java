package dev.muster.core.process.internal;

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

  /** Those of sh, and that of cmd.exe. */
  private static final Set<Integer> NOT_RUN = Set.of(126, 127, 9009);

  private Shell() {}

  /**
   * How a command ended.
   *
   * @param exitCode empty if it was stopped
   * @param output a {@link FailureExcerpt} of its standard output and error, without colour codes
   * @param flooded whether it printed more than its limit
   */
  public record Result(OptionalInt exitCode, String output, boolean flooded) {
    /** Whether it exited as a shell does for a program that it cannot find or run. */
    public boolean foundNoProgram() {
      return NOT_RUN.contains(exitCode.orElse(0));
    }
  }

  /**
   * Runs a command with no input until it exits or this thread is interrupted, then ends whatever
   * it left running.
   */
  public static Result run(String command, Path folder, Set<String> privateVariables)
      throws IOException {
    return run(command, folder, privateVariables, Long.MAX_VALUE);
  }

  /** As {@link #run(String, Path, Set)}, and stops one that prints more bytes than this. */
  public static Result run(
      String command, Path folder, Set<String> privateVariables, long mostOutput)
      throws IOException {
    List<String> words = Programs.shellLine(command, Programs.onWindows());
    Map<String, String> environment = Environments.inherited(privateVariables);
    environment.put(Orphans.markerFor(folder), "1");
    ProcessTree tree = ProcessTree.start(words, folder, environment, true);
    Process process = tree.process();
    ExcerptingStream lines = new ExcerptingStream(process.getInputStream());
    OutputCapture output = OutputCapture.head(lines, 0, "muster-shell-output");
    OptionalInt exitCode = OptionalInt.empty();
    try {
      try {
        process.getOutputStream().close();
        while (!process.waitFor(1, TimeUnit.SECONDS) && lines.bytesRead() <= mostOutput) {
          tree.remember();
        }
        exitCode = process.isAlive() ? exitCode : OptionalInt.of(process.exitValue());
      } finally {
        tree.end(Duration.ZERO);
        process.getErrorStream().close();
        output.join(Duration.ofSeconds(2));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    output.throwIfFailed();
    return new Result(exitCode, lines.excerpt(), lines.bytesRead() > mostOutput);
  }
}
