package dev.muster.checkpoint.text.internal;

import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Splits text into lines, which keep their endings, and finds where two texts differ. */
final class Lines {
  /** About a tenth of a second. Myers' algorithm is quadratic on texts with little in common. */
  private static final int COMPARISONS = 20_000_000;

  private Lines() {}

  /** Lines {@code from} to {@code to} of the old text, from 0 and exclusive, become these. */
  record Hunk(int from, int to, List<String> lines) {}

  private static final class TooDifferent extends RuntimeException {}

  static List<String> of(String text) {
    List<String> lines = new ArrayList<>();
    for (int start = 0, end; start < text.length(); start = end) {
      int lineBreak = text.indexOf('\n', start);
      end = lineBreak < 0 ? text.length() : lineBreak + 1;
      lines.add(text.substring(start, end));
    }
    return lines;
  }

  /** In order, with at least one unchanged line between any two. */
  static List<Hunk> diff(List<String> old, List<String> fresh) {
    int most = Math.min(old.size(), fresh.size());
    int head = 0;
    while (head < most && old.get(head).equals(fresh.get(head))) {
      head++;
    }
    int tail = 0;
    while (head + tail < most
        && old.get(old.size() - 1 - tail).equals(fresh.get(fresh.size() - 1 - tail))) {
      tail++;
    }
    List<String> middle = fresh.subList(head, fresh.size() - tail);
    try {
      return shortest(old.subList(head, old.size() - tail), middle, head);
    } catch (TooDifferent e) {
      return List.of(new Hunk(head, old.size() - tail, middle));
    }
  }

  private static List<Hunk> shortest(List<String> old, List<String> fresh, int offset) {
    int[] left = {COMPARISONS};
    BiPredicate<String, String> same =
        (one, other) -> {
          if (--left[0] < 0) {
            throw new TooDifferent();
          }
          return one.equals(other);
        };
    List<Hunk> hunks = new ArrayList<>();
    int freshFrom = 0;
    for (var change : new MyersDiffWithLinearSpace<>(same).computeDiff(old, fresh, null)) {
      int from = offset + change.startOriginal;
      if (!hunks.isEmpty() && hunks.get(hunks.size() - 1).to() == from) {
        from = hunks.remove(hunks.size() - 1).from();
      } else {
        freshFrom = change.startRevised;
      }
      hunks.add(
          new Hunk(from, offset + change.endOriginal, fresh.subList(freshFrom, change.endRevised)));
    }
    return hunks;
  }
}
