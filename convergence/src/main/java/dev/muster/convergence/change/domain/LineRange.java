package dev.muster.convergence.change.domain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Lines of a file, counted from 1.
 *
 * @param end the last line, which is included
 */
public record LineRange(int start, int end) {
  public LineRange {
    if (start < 1 || end < start) {
      throw new IllegalArgumentException(
          "the lines "
              + start
              + " to "
              + end
              + " are no range; count from 1, and end no earlier than the start");
    }
  }

  /** The same lines in order, with ranges that overlap or adjoin made one. */
  public static List<LineRange> union(Collection<LineRange> ranges) {
    List<LineRange> joined = new ArrayList<>();
    for (LineRange next :
        ranges.stream().sorted(Comparator.comparingInt(LineRange::start)).toList()) {
      int last = joined.size() - 1;
      if (last >= 0 && next.start - 1 <= joined.get(last).end) {
        joined.set(
            last, new LineRange(joined.get(last).start, Math.max(joined.get(last).end, next.end)));
      } else {
        joined.add(next);
      }
    }
    return List.copyOf(joined);
  }

  /** Such as {@code 7} and {@code 7-9}. */
  @Override
  public String toString() {
    return start == end ? Integer.toString(start) : start + "-" + end;
  }
}
