package dev.muster.checkpoint.text.internal;

import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Compares and merges texts by lines, which keep their endings. */
public final class LineDiff {
  /** About a tenth of a second. Myers' algorithm is quadratic on texts with little in common. */
  private static final int COMPARISONS = 20_000_000;

  private LineDiff() {}

  /** Lines {@code from} to {@code to} of the old text, from 0 and exclusive, become these. */
  record Hunk(int from, int to, List<String> lines) {}

  private static final class TooDifferent extends RuntimeException {}

  static List<String> split(String text) {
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

  /** The base with both sides' changes. As in git, it is empty if any overlap or touch. */
  public static Optional<String> merge(String base, String one, String other) {
    List<String> lines = split(base);
    List<Hunk> hunks =
        Stream.of(one, other)
            .flatMap(side -> diff(lines, split(side)).stream())
            .distinct()
            .sorted(Comparator.comparingInt(Hunk::from))
            .toList();
    StringBuilder merged = new StringBuilder();
    int done = -1;
    for (Hunk hunk : hunks) {
      if (hunk.from() <= done) {
        return Optional.empty();
      }
      lines.subList(Math.max(0, done), hunk.from()).forEach(merged::append);
      hunk.lines().forEach(merged::append);
      done = hunk.to();
    }
    lines.subList(Math.max(0, done), lines.size()).forEach(merged::append);
    return Optional.of(merged.toString());
  }
}
