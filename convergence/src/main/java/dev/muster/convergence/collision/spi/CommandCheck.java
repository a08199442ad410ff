package dev.muster.convergence.collision.spi;

import dev.muster.convergence.collision.domain.TrialVerdict;
import dev.muster.core.process.internal.Shell;
import dev.muster.core.text.internal.Excerpts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** A user's own commands as the check: all must pass, in order. */
record CommandCheck(List<String> commands, Set<String> privateVariables) implements MergeCheck {
  private static final long MOST_OUTPUT = 32L << 20;

  @Override
  public TrialVerdict check(Path folder) throws IOException, InterruptedException {
    for (String command : commands) {
      Shell.Result ended = Shell.run(command, folder, privateVariables, MOST_OUTPUT);
      if (ended.flooded()) {
        return TrialVerdict.unknown("the check printed more than " + (MOST_OUTPUT >> 20) + " MB");
      }
      int code = ended.exitCode().orElseThrow(InterruptedException::new);
      if (ended.foundNoProgram()) {
        return TrialVerdict.unknown(
            "the check could not be run: " + Excerpts.tail(ended.output(), 300).strip());
      }
      if (code != 0) {
        return TrialVerdict.failed(
            ended.output().isBlank() ? "It exited with code " + code + "." : ended.output());
      }
    }
    return TrialVerdict.passed();
  }
}
