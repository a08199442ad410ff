package dev.muster.checkpoint.rewind.domain;

import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.util.List;
import java.util.Optional;

/**
 * A plan's fields.
 *
 * @param steps the writes, in order, each a single act on the disk
 */
record RewindPlanValue(
    Target target,
    Optional<String> refusal,
    List<PlannedChange> changes,
    List<String> conflicts,
    List<Uncovered> uncovered,
    Optional<Move> move,
    List<String> notices,
    List<String> unreported,
    List<String> unrestored,
    Optional<String> shortfall,
    List<PathChange> steps)
    implements RewindPlan {
  /** A plan with nothing to show: it is refused, or was found begun. */
  static RewindPlanValue withoutPreview(
      Target target, Optional<String> refusal, Optional<Move> move, List<PathChange> steps) {
    return new RewindPlanValue(
        target,
        refusal,
        List.of(),
        List.of(),
        List.of(),
        move,
        List.of(),
        List.of(),
        List.of(),
        Optional.empty(),
        steps);
  }
}
