package dev.muster.review.panel.internal.domain;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.finding.internal.domain.KnownPaths;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** As much of a change as one session is given. */
public record Part(List<Slice> slices) {
  /**
   * A file's diff, or a share of one that is too long for a part.
   *
   * @param name unique in the plan, and fit to be a file's
   * @param number which of the file's slices it is, from 1
   */
  public record Slice(String name, FileDiff file, int number, int count, String text) {}

  List<String> paths() {
    return slices.stream().map(slice -> slice.file().path()).distinct().toList();
  }

  /** The names of this part's stored diffs that a call is about. */
  List<String> soughtBy(ToolCall call) {
    String said = String.join("\n", call.title(), call.input(), String.join("\n", call.paths()));
    // 1-a.py.diff is also how 11-a.py.diff ends.
    return slices.stream()
        .map(Slice::name)
        .filter(name -> Pattern.compile("(?<!\\d)" + Pattern.quote(name)).matcher(said).find())
        .toList();
  }

  /** The paths that a reviewer's list of what it read leaves out. */
  List<String> notIn(List<String> listed) {
    KnownPaths known =
        new KnownPaths(Stream.concat(paths().stream(), slices.stream().map(Slice::name)).toList());
    Set<String> read = new HashSet<>();
    listed.forEach(entry -> read.add(known.resolve(entry)));
    return slices.stream()
        .filter(slice -> !read.contains(slice.name()) && !read.contains(slice.file().path()))
        .map(slice -> slice.file().path())
        .toList();
  }
}
