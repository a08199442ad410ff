package dev.muster.orchestration.reflect.domain;

import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import java.util.List;
import java.util.Optional;

/**
 * The part of the run machine that plans, works and judges until the goal is met or it can say why
 * not. It folds the run's events, and its next move follows from them alone. Immutable, and equal
 * by value.
 */
public sealed interface ReflectCycle permits Cycle {
  /** The cycle before its first iteration. */
  static ReflectCycle of(RunSpec spec) {
    return new Cycle(
        spec,
        List.of(),
        List.of(),
        Round.numbered(0),
        Optional.empty(),
        Standing.NONE,
        Stalls.NONE,
        0);
  }

  ReflectCycle apply(RunEvent event);

  /** The iteration that began last; 0 before the first. */
  int iteration();

  /**
   * What to do once no turn or check is under way and the work is saved.
   *
   * @param diff the answer to a {@link Move.NeedDiff}; otherwise empty
   */
  Move next(Optional<String> diff);

  /** The cycle's next step. More kinds may be added. */
  sealed interface Move {
    /** Record this. */
    record Note(RunEvent event) implements Move {}

    /** Give a member a turn. */
    record Ask(String member, MemberTurn.Purpose purpose, String prompt) implements Move {}

    /** Ask again, with the diff, cut to about this many characters. */
    record NeedDiff(int limit) implements Move {}

    /** Run the gate at this index. */
    record Check(int gate) implements Move {}

    /** End the run. */
    record End(RunOutcome outcome, String reason) implements Move {}
  }
}
