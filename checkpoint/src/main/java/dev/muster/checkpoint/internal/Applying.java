package dev.muster.checkpoint.internal;

import dev.muster.checkpoint.apply.internal.ApplyDraft;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How far an apply came.
 *
 * @param plan the writes that the draft comes to
 * @param conflicts the draft's, and the paths where something else is in the way
 * @param result empty if it was not begun
 */
public record Applying(
    ApplyDraft draft,
    RewindPlan plan,
    List<String> conflicts,
    List<String> notices,
    Optional<RewindResult> result) {

  Applying ended(RewindResult how, String... more) {
    List<String> all = Stream.concat(notices.stream(), Stream.of(more)).toList();
    return new Applying(draft, plan, conflicts, all, Optional.of(how));
  }
}
