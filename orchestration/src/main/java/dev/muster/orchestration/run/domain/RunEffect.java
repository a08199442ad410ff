package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.Budget;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What the {@link RunMachine} asks its driver to do. More kinds may be added. */
public sealed interface RunEffect {
  /** Work that is answered, once, by a {@link RunInput.Answer} with the same step. */
  sealed interface Task extends RunEffect {
    long step();
  }

  /** Make the place where the run works. */
  record OpenWorkspace(long step) implements Task {}

  /**
   * End what an earlier host left running, and take up its sessions and its workspace.
   *
   * @param site empty if the workspace was never ready; whatever exists of it is then removed
   * @param latest the last save, present whenever the site is
   * @param members those that have had a turn, or have one in flight
   */
  record TakeOver(long step, Optional<Site> site, Optional<Snapshot> latest, List<String> members)
      implements Task {}

  /** Run a setup command in the workspace. */
  record RunSetup(long step, RunSpec.Check command) implements Task {}

  /** Run the gate at this index of {@link RunSpec#gates}. */
  record CheckGate(long step, int gate, int iteration) implements Task {}

  /**
   * Send a member a prompt. If its session has had this turn already, answer with that one's
   * result.
   */
  record TakeTurn(long step, String member, String turn, String prompt, Budget budget)
      implements Task {}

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

  /** Feed this input back after the delay. It takes the place of any earlier timer. */
  record SetTimer(Duration delay, RunInput.Tick input) implements RunEffect {}

  /** Tell whoever asked for a pause that the run has paused. */
  record ConfirmPause() implements RunEffect {}

  /**
   * This driver cannot take the run over. Nothing was stored, and another may try. The last effect.
   */
  record GiveUp(String reason) implements RunEffect {}

  /** End the members' sessions and hand over the result. The last effect. */
  record Finish(RunResult result) implements RunEffect {}
}
