package dev.muster.convergence.collision.domain;

import dev.muster.convergence.change.domain.Hunk;
import dev.muster.convergence.change.domain.LineRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * A region of one file where both sides have hunks, and they differ.
 *
 * @param spot stands for the base's text where the two sides first meet
 */
record Clash(LineRange range, String spot) {

  /**
   * As in git, a region grows for as long as the next hunk of either side overlaps or touches it.
   */
  static List<Clash> between(List<Hunk> a, List<Hunk> b) {
    List<Clash> clashes = new ArrayList<>();
    int nextA = 0;
    int nextB = 0;
    while (nextA < a.size() && nextB < b.size()) {
      int firstA = nextA;
      int firstB = nextB;
      int start = Math.min(a.get(nextA).start(), b.get(nextB).start());
      int end = start;
      while (true) {
        if (nextA < a.size() && a.get(nextA).start() <= end) {
          end = Math.max(end, a.get(nextA++).end());
        } else if (nextB < b.size() && b.get(nextB).start() <= end) {
          end = Math.max(end, b.get(nextB++).end());
        } else {
          break;
        }
      }
      List<Hunk> ours = a.subList(firstA, nextA);
      List<Hunk> theirs = b.subList(firstB, nextB);
      if (!ours.isEmpty() && !theirs.isEmpty() && !ours.equals(theirs)) {
        LineRange range = end > start ? new LineRange(start, end - 1) : ours.get(0).range();
        clashes.add(new Clash(range, meeting(ours.get(0), theirs.get(0)).before()));
      }
    }
    return clashes;
  }

  /** The hunk that starts later, or else the shorter: the other may grow and leave it as it is. */
  private static Hunk meeting(Hunk a, Hunk b) {
    return Collections.min(
        List.of(a, b),
        Comparator.comparingInt(Hunk::start)
            .reversed()
            .thenComparingInt(Hunk::removed)
            .thenComparing(Hunk::before));
  }
}
