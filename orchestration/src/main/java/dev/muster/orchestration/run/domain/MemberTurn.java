package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.util.Optional;

/** A member's finished turn in a run. Immutable, and equal by value. */
public sealed interface MemberTurn permits MemberTurnValue {
  String member();

  /**
   * The id of the member's session, which its history and checkpoints are under; empty if it could
   * not be opened.
   */
  Optional<String> session();

  int iteration();

  Purpose purpose();

  TurnResult result();

  default TurnOutcome outcome() {
    return result().outcome();
  }

  default String text() {
    return result().text();
  }

  /** The usage limit that cut it short, if one did. Such a turn is given again. */
  default Optional<FailureCause.UsageLimit> usageLimit() {
    return result()
        .cause()
        .filter(FailureCause.UsageLimit.class::isInstance)
        .map(FailureCause.UsageLimit.class::cast);
  }

  /** What a turn was for. More purposes may be added. */
  enum Purpose {
    PLAN,
    WORK,
    JUDGE,
    /** The orchestrator's one answer, from what its workers did. */
    SUMMARY,
    /** To make room for another worker, with whose changes the member's collide. */
    NUDGE,
    /** To resolve a merge conflict. */
    RESOLVE,
    /** To read a message, for a member that had no other turn coming. */
    MESSAGE,
    /** For a reviewer to go on: with the next part of a change, or by restating its answer. */
    REVIEW,
    /** For the marker alone, after a verdict that left doubt. */
    VERDICT,
    /** To mend a failed check, in a mode with one iteration. */
    MEND
  }
}
