package dev.muster.examples.eclipse;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.examples.eclipse.RichText.Look;
import dev.muster.examples.eclipse.RichText.Shade;
import java.util.List;

/** Draws unified diffs. */
final class DiffLines {
  private DiffLines() {}

  /** The lines from the first hunk on; or, if it has none, the words that say why. */
  static List<String> of(String unified) {
    List<String> all = unified.lines().toList();
    List<String> hunks = all.stream().dropWhile(line -> !line.startsWith("@@")).toList();
    return hunks.isEmpty() ? all : hunks;
  }

  /** A tool's diff may be of a fragment, so its line numbers are left out. */
  static List<String> of(ToolCall.Diff diff, int context) {
    List<String> before = diff.before().orElse("").lines().toList();
    List<String> after = diff.after().lines().toList();
    return UnifiedDiffUtils.generateUnifiedDiff(
            "a", "b", before, DiffUtils.diff(before, after), context)
        .stream()
        .skip(3)
        .map(line -> line.startsWith("@@") ? "…" : line)
        .toList();
  }

  static void drawFile(String heading, List<String> lines, RichText out) {
    out.paragraph(Shade.CARD).add(heading, Look.BOLD);
    draw(lines, Shade.NONE, out);
  }

  static void draw(List<String> lines, Shade unchanged, RichText out) {
    for (String line : lines) {
      Shade shade =
          line.startsWith("+") ? Shade.ADDED : line.startsWith("-") ? Shade.REMOVED : unchanged;
      out.line(shade).add(line + "\n", line.startsWith("@@") ? Look.FAINT : Look.CODE);
    }
  }
}
