package dev.muster.orchestration.run.domain;

import java.util.Optional;

/** What the {@link RunMachine} asks its driver to do. More kinds may be added. */
public sealed interface RunEffect {
  /** Work that is answered, once, by a {@link RunInput.Answer} with the same step. */
  sealed interface Task extends RunEffect {
    long step();
  }

  /** Make the place where the run works. */
  record OpenWorkspace(long step) implements Task {}

  /** Run a setup command in the workspace. */
  record RunSetup(long step, RunSpec.Check command) implements Task {}

  /** Run the gate at this index of {@link RunSpec#gates}. */
  record CheckGate(long step, int gate, int iteration) implements Task {}

  /** Send a member a prompt. */
  record TakeTurn(long step, String member, String prompt) implements Task {}

  /**
   * Commit what changed.
   *
   * @param member whose work it is; empty after a command, whose new files are by-products
   */
  record SaveWork(long step, Optional<String> member, String message) implements Task {}

  /** Read the diff from the start to the latest save, cut to about this many characters. */
  record ReadDiff(long step, int limit) implements Task {}

  /** Hurry a task to its end. It is still answered. */
  record Stop(long step) implements RunEffect {}

  /** End the members' sessions and hand over the result. The last effect. */
  record Finish(RunResult result) implements RunEffect {}
}
