package dev.muster.convergence.change.domain;

import static java.util.Objects.requireNonNull;

/**
 * A run of the base's lines, and what took their place. It has no lines of context.
 *
 * @param start the first line replaced, from 1; for an insertion, the line that it goes before
 * @param removed how many of the base's lines are replaced
 * @param added how many lines replace them
 * @param before the replaced text, or a digest of it
 * @param after the new text, or a digest of it
 */
public record Hunk(int start, int removed, int added, String before, String after) {
  public Hunk {
    requireNonNull(before, "before");
    requireNonNull(after, "after");
    if (start < 1
        || removed < 0
        || added < 0
        || (removed == 0 && added == 0)
        || start + removed < 0) {
      throw new IllegalArgumentException(
          "a hunk at line "
              + start
              + " removes "
              + removed
              + " lines and adds "
              + added
              + "; it must start at line 1 or later, and remove or add a line");
    }
  }

  /** The line after the last one replaced. */
  public int end() {
    return start + removed;
  }

  /** The lines replaced. An insertion counts as the line above it, or else as line 1. */
  public LineRange range() {
    int above = Math.max(1, start - 1);
    return removed == 0 ? new LineRange(above, above) : new LineRange(start, end() - 1);
  }
}
