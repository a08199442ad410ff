package dev.muster.orchestration.run.domain;

import java.util.Optional;

/** A run at one moment. Immutable, and equal by value. */
public sealed interface RunState permits RunStateValue {
  /** The state before any event. */
  static RunState initial() {
    return new RunStateValue(Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** The state after one more event. One that is not stored with the run changes nothing. */
  RunState apply(RunEvent event);

  /** The iteration that began last; 0 before the first. */
  int iteration();

  /** The task whose answer the machine is waiting for. It is not stored, so a fold has none. */
  Optional<RunEffect.Task> awaited();

  /** Whether it has paused, and has been neither resumed nor told to stop. */
  boolean isPaused();

  /** Present once the run has ended. */
  Optional<RunResult> result();
}
