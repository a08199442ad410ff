package dev.muster.checkpoint.text.internal;

import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.domain.PathChange;
import dev.muster.checkpoint.snapshot.domain.PathContent;
import dev.muster.checkpoint.snapshot.domain.PathDiff;
import dev.muster.checkpoint.snapshot.domain.Texts;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.text.internal.RelativePaths;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Writes changes out for a person, within bounds. Not thread-safe. */
public final class Diffs {
  private static final int CONTEXT = 3;
  private static final int EACH_CHARACTERS = 200_000;
  private static final int ALL_CHARACTERS = 4_000_000;
  private static final int MOST_FILES = 1000;

  private final Texts texts;
  private int characters;
  private int files;

  public Diffs(Texts texts) {
    this.texts = texts;
  }

  /** The changes that are not implied by others: a folder that comes or goes with its files is. */
  public static List<PathChange> worthShowing(Collection<PathChange> changes) {
    Set<String> parents = new HashSet<>();
    changes.forEach(change -> parents.add(RelativePaths.parent(change.path())));
    return changes.stream()
        .filter(
            change ->
                !parents.contains(change.path())
                    || !(change.before().isAbsent() || change.after().isAbsent()))
        .toList();
  }

  public PathDiff of(PathChange change) {
    PathContent before = change.before();
    PathContent after = change.after();
    if (!change.isCovered()) {
      return new PathDiff(change, "[not captured]\n");
    }
    String head =
        before.isAbsent()
                || after.isAbsent()
                || (before.kind() == after.kind() && before.mode() == after.mode())
            ? ""
            : "[" + describe(before) + " becomes " + describe(after) + "]\n";
    if (before.id().equals(after.id())) {
      return new PathDiff(change, head.isEmpty() ? "[a folder]\n" : head);
    }
    if (++files > MOST_FILES || characters > ALL_CHARACTERS) {
      return new PathDiff(change, head + "[left out: too many changes to show]\n");
    }
    String body =
        text(before)
            .flatMap(old -> text(after).map(fresh -> unified(change, old, fresh)))
            .orElse("[binary, or too long to compare]\n");
    characters += body.length();
    return new PathDiff(change, head + body);
  }

  private static String describe(PathContent entry) {
    return entry.kind().name().toLowerCase(Locale.ROOT)
        + (entry.mode() == 0 ? "" : " " + Integer.toOctalString(entry.mode()));
  }

  private Optional<String> text(PathContent entry) {
    return entry.id().equals(ObjectId.NONE) ? Optional.of("") : texts.read(entry.id());
  }

  private String unified(PathChange change, String oldText, String freshText) {
    List<String> old = Lines.of(oldText);
    List<Lines.Hunk> hunks = Lines.diff(old, Lines.of(freshText));
    StringBuilder out = new StringBuilder();
    int shift = 0;
    for (int first = 0, end; first < hunks.size(); first = end) {
      end = first + 1;
      while (end < hunks.size() && hunks.get(end).from() - hunks.get(end - 1).to() <= 2 * CONTEXT) {
        end++;
      }
      shift += section(out, old, hunks.subList(first, end), shift);
    }
    return "--- "
        + (change.before().isAbsent() ? "/dev/null" : "a/" + change.path())
        + "\n+++ "
        + (change.after().isAbsent() ? "/dev/null" : "b/" + change.path())
        + "\n"
        + Excerpts.ends(texts.readable(out.toString()), EACH_CHARACTERS);
  }

  /** Gives how many lines the section adds. */
  private static int section(
      StringBuilder out, List<String> old, List<Lines.Hunk> hunks, int shift) {
    int from = Math.max(0, hunks.get(0).from() - CONTEXT);
    int to = Math.min(old.size(), hunks.get(hunks.size() - 1).to() + CONTEXT);
    int growth = hunks.stream().mapToInt(h -> h.lines().size() - (h.to() - h.from())).sum();
    out.append("@@ -" + range(from, to - from));
    out.append(" +" + range(from + shift, to - from + growth) + " @@\n");
    int done = from;
    for (Lines.Hunk hunk : hunks) {
      lines(out, ' ', old.subList(done, hunk.from()));
      lines(out, '-', old.subList(hunk.from(), hunk.to()));
      lines(out, '+', hunk.lines());
      done = hunk.to();
    }
    lines(out, ' ', old.subList(done, to));
    return growth;
  }

  private static String range(int from, int count) {
    return (count == 0 ? from : from + 1) + "," + count;
  }

  private static void lines(StringBuilder out, char sign, List<String> lines) {
    for (String line : lines) {
      out.append(sign).append(line);
      if (!line.endsWith("\n")) {
        out.append("\n\\ No newline at end of file\n");
      }
    }
  }
}
