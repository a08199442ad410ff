package dev.muster.checkpoint.text.internal;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A three-way merge by lines. As in git, changes that overlap or touch are a conflict. */
public final class Merge {
  private Merge() {}

  /** The base with both sides' changes; empty on a conflict. */
  public static Optional<String> of(String base, String one, String other) {
    List<String> lines = Lines.of(base);
    List<Lines.Hunk> hunks =
        Stream.of(one, other)
            .flatMap(side -> Lines.diff(lines, Lines.of(side)).stream())
            .distinct()
            .sorted(Comparator.comparingInt(Lines.Hunk::from))
            .toList();
    StringBuilder merged = new StringBuilder();
    int done = -1;
    for (Lines.Hunk hunk : hunks) {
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
