package dev.muster.orchestration.run.domain;

import dev.muster.core.turn.domain.Usage;
import java.util.List;
import java.util.Optional;

/** How a run ended, and where its work is. Immutable, and equal by value. */
public sealed interface RunResult permits RunResultValue {
  /** The run's id. */
  String run();

  RunOutcome outcome();

  /** Why it ended, for a person to read. */
  String reason();

  /** How many iterations began. */
  int iterations();

  /** The branch that holds the work; empty in place, or if the run ended before it had one. */
  Optional<String> branch();

  /** The commit that the branch began at. */
  Optional<String> base();

  /** The folder that the team worked in. It is kept. */
  Optional<String> workspace();

  /** Whether the workspace differs from how it began. */
  boolean changed();

  /** Every turn, in order. */
  List<MemberTurn> turns();

  /** What else the user should know, in order. */
  List<String> notices();

  /** All that was spent; empty if no agent said. */
  default Optional<Usage> usage() {
    return turns().stream().flatMap(turn -> turn.result().usage().stream()).reduce(Usage::plus);
  }
}
