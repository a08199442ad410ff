package dev.muster.orchestration.run.domain;

import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.List;
import java.util.Optional;

/** A run at one moment. Immutable, and equal by value. */
public sealed interface RunState permits RunStateValue {
  /** The state before any event. */
  static RunState initial() {
    return new RunStateValue(Optional.empty(), PendingTasks.NONE);
  }

  /** The state after one more event. One that is not stored with the run changes nothing. */
  RunState apply(RunEvent event);

  /** The iteration that began last; 0 before the first. */
  int iteration();

  /**
   * The tasks whose answers the machine is waiting for. They are not stored, so a fold has none.
   */
  List<RunEffect.Task> awaited();

  /** Whether it has paused, and has been neither resumed nor told to stop. */
  boolean isPaused();

  /** Its wait for a usage limit to reset, while that lasts. A pause does not end it. */
  Optional<RunEvent.UsageWaitStarted> usageWait();

  /** Whether it has ended, or been told to stop. */
  boolean isEnding();

  /** Whether it has ended and cannot be resumed. */
  default boolean isOver() {
    return result().filter(ended -> !ended.canBeResumed()).isPresent();
  }

  /**
   * The run's own workspace, once it has one. Its {@link Site#start} is the base of the run's
   * change, which moves when the user's work is merged in.
   */
  Optional<Site> site();

  /**
   * The run's work: the last save of that workspace. While a merge of the user's checkout has
   * conflicts, it is the save before that merge.
   */
  Optional<Snapshot> saved();

  /** As {@link RunResult#evidence}, at any time. */
  Evidence evidence();

  /** As {@link RunResult#answer}, at any time. */
  Optional<String> answer();

  /** Present once the run has ended. */
  Optional<RunResult> result();
}
