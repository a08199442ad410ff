package dev.muster.review.panel.internal.domain;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a reviewer's tool calls show of its work on one part. Agents differ in how much they tell of
 * a call, so it is held to as much as it tells.
 *
 * @param worked how many of its calls could have read something, and did not fail
 * @param namesPaths whether any call said which files it touches
 * @param sought the stored diffs that a call named
 * @param opened those that a call named without failing
 */
record Trail(int worked, boolean namesPaths, Set<String> sought, Set<String> opened) {
  static final Trail NONE = new Trail(0, false, Set.of(), Set.of());

  Trail after(ToolCall call, boolean failed, Part part) {
    if (call.kind() == ToolKind.THINK) {
      return this;
    }
    List<String> named = part.soughtBy(call);
    return new Trail(
        worked + (failed ? 0 : 1),
        namesPaths || !call.paths().isEmpty(),
        both(sought, named),
        failed ? opened : both(opened, named));
  }

  /** Whether nothing shows that it read a diff, given whether it lists the files that it read. */
  boolean showsNoDiff(Part part, boolean listsFiles) {
    if (namesPaths || !sought.isEmpty()) {
      return opened.isEmpty();
    }
    return worked < (listsFiles ? 1 : part.slices().size());
  }

  /** The files whose diffs it is known not to have opened, whatever it says. */
  List<String> passedOver(Part part) {
    return sought.isEmpty() ? List.of() : part.notIn(List.copyOf(opened));
  }

  private static Set<String> both(Set<String> known, List<String> more) {
    return Set.copyOf(Stream.concat(known.stream(), more.stream()).toList());
  }
}
