package dev.muster.checkpoint.rewind.domain;

import java.util.Optional;

/** A rewind at one moment. Immutable, and equal by value. */
public sealed interface RewindState permits RewindStateValue {
  /**
   * A rewind that waits for its go-ahead.
   *
   * @param id also names the checkpoint that it saves
   * @param plan made just now
   */
  static RewindState planned(String id, RewindPlan plan) {
    return new RewindStateValue(id, (RewindPlanValue) plan, Phase.PLANNED, 0, "");
  }

  /** A rewind that a crash left begun. It waits for {@link RewindInput.Restart}. */
  static RewindState found(String id, RewindPlan.Target target, RewindEvent.Started began) {
    RewindPlanValue plan =
        RewindPlanValue.withoutPreview(target, Optional.empty(), began.move(), began.steps());
    return new RewindStateValue(id, plan, Phase.FOUND, began.steps().size(), "");
  }

  Phase phase();

  /** What the rewind is waiting for. More phases may be added. */
  enum Phase {
    /** The go-ahead. */
    PLANNED,
    /** A restart. */
    FOUND,
    /** A step to be written. */
    WRITING,
    /** The writes to be durable. */
    SYNCING,
    /** The conversation to move. */
    MOVING,
    /** To hear whether it is past the point of no return. */
    ASKING,
    /** A step to be taken back. */
    UNDOING,
    /** That to be durable. */
    SETTLING,
    /** Nothing. */
    ENDED
  }
}
