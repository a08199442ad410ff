package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;

/** What a driver tells the {@link RunMachine}. More kinds may be added. */
public sealed interface RunInput {
  /** Begin the run. It changes nothing in one that has begun. */
  record Start(String run, RunSpec spec) implements RunInput {}

  /** Stop what is under way, keep the work, and end as cancelled. */
  record Cancel(String reason) implements RunInput {}

  /** The state was folded from the journal by a new driver; its first input. */
  record Restart() implements RunInput {}

  /** Let what is under way finish, then start nothing. */
  record Pause() implements RunInput {}

  /** Undo a {@link Pause}. */
  record Resume() implements RunInput {}

  /** A timer is due. The machine hands these out in {@link RunEffect.SetTimer}. */
  record Tick(long key) implements RunInput {}

  /**
   * How a {@link RunEffect.Task} went. It changes nothing unless the machine waits for that step.
   */
  sealed interface Answer extends RunInput {
    long step();
  }

  /** Answers {@link RunEffect.OpenWorkspace}. */
  record WorkspaceOpened(long step, Site site, List<String> notices) implements Answer {}

  /** Answers {@link RunEffect.TakeOver}. */
  record TakenOver(long step) implements Answer {}

  /** Answers {@link RunEffect.RunSetup} and {@link RunEffect.CheckGate}. */
  record Checked(long step, CheckResult result) implements Answer {}

  /** Answers {@link RunEffect.TakeTurn}. */
  record TurnTaken(long step, String session, TurnResult result) implements Answer {}

  /** Answers {@link RunEffect.SaveWork}. */
  record Saved(long step, Snapshot snapshot, List<String> notices) implements Answer {}

  /** Answers {@link RunEffect.ReadDiff}. */
  record DiffRead(long step, String diff) implements Answer {}

  /** Answers any task that could not be carried out. The run fails with this reason. */
  record TaskFailed(long step, String reason) implements Answer {}
}
