package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;

/** A member's finished turn in a run. Immutable, and equal by value. */
public sealed interface MemberTurn permits MemberTurnValue {
  String member();

  int iteration();

  Purpose purpose();

  TurnResult result();

  default TurnOutcome outcome() {
    return result().outcome();
  }

  default String text() {
    return result().text();
  }

  /** What a turn was for. More purposes may be added. */
  enum Purpose {
    PLAN,
    WORK,
    JUDGE
  }
}
