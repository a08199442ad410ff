package dev.muster.checkpoint.text.internal;

import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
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
import java.util.stream.Collectors;

/** Writes changes out for a person, within bounds. Not thread-safe. */
public final class DiffWriter {
  private static final int CONTEXT = 3;
  private static final int EACH_CHARACTERS = 200_000;
  private static final int ALL_CHARACTERS = 4_000_000;
  private static final int MOST_FILES = 1000;

  private final Texts texts;
  private int characters;
  private int files;

  public DiffWriter(Texts texts) {
    this.texts = texts;
  }

  /** The changes that are not implied by others: a folder that comes or goes with its files is. */
  public static List<PathChange> withoutImpliedFolders(Collection<PathChange> changes) {
    Set<String> parents = new HashSet<>();
    changes.forEach(change -> parents.add(RelativePaths.parent(change.path())));
    return changes.stream()
        .filter(
            change ->
                !parents.contains(change.path())
                    || !(change.before().isAbsent() || change.after().isAbsent()))
        .toList();
  }

  public PathDiff write(PathChange change) {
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

  private String unified(PathChange change, String oldText, String newText) {
    List<String> old = LineDiff.split(oldText);
    Patch<String> patch = new Patch<>();
    int shift = 0;
    for (LineDiff.Hunk hunk : LineDiff.diff(old, LineDiff.split(newText))) {
      patch.addDelta(
          new ChangeDelta<>(
              new Chunk<>(hunk.from(), old.subList(hunk.from(), hunk.to())),
              new Chunk<>(hunk.from() + shift, hunk.lines())));
      shift += hunk.lines().size() - (hunk.to() - hunk.from());
    }
    // The two lines that name the file are ours: the library omits them for an empty file.
    String hunks =
        UnifiedDiffUtils.generateUnifiedDiff("", "", old, patch, CONTEXT).stream()
            .skip(2)
            .map(DiffWriter::asGitWritesIt)
            .collect(Collectors.joining());
    return "--- "
        + (change.before().isAbsent() ? "/dev/null" : "a/" + change.path())
        + "\n+++ "
        + (change.after().isAbsent() ? "/dev/null" : "b/" + change.path())
        + "\n"
        + Excerpts.ends(texts.readable(hunks), EACH_CHARACTERS);
  }

  /** Git starts an empty range at 0, and marks a last line that has no ending. */
  private static String asGitWritesIt(String line) {
    if (line.startsWith("@@")) {
      return line.replace("-1,0 ", "-0,0 ").replace("+1,0 ", "+0,0 ") + "\n";
    }
    return line.endsWith("\n") ? line : line + "\n\\ No newline at end of file\n";
  }
}
