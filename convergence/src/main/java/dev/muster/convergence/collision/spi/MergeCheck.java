package dev.muster.convergence.collision.spi;

import dev.muster.convergence.collision.domain.TrialVerdict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * Builds and tests a trial merge, in a host's own way.
 *
 * <p>It is called on the executor for blocking work, with one folder at a time, and must end when
 * its thread is interrupted. The answer should depend on the folder's files alone, since it is
 * remembered for them. If it throws, the merge is reported as unknown.
 */
@FunctionalInterface
public interface MergeCheck {
  /**
   * Shell commands that must all pass, in order. One whose program is missing, or that prints more
   * than 32 MB, gives an unknown outcome.
   *
   * @param privateVariables the host's environment variables that they must not inherit
   */
  static MergeCheck commands(List<String> commands, Set<String> privateVariables) {
    return new CommandCheck(List.copyOf(commands), Set.copyOf(privateVariables));
  }

  /**
   * Blocks until the check has ended.
   *
   * @param folder a new checkout, with nothing that git ignores. It may be written to, and is then
   *     removed.
   */
  TrialVerdict check(Path folder) throws IOException, InterruptedException;
}
