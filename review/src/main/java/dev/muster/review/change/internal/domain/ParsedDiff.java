package dev.muster.review.change.internal.domain;

import dev.muster.review.change.domain.Diff;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a {@link Diff} holds. Immutable. */
public final class ParsedDiff implements Diff {
  private final Map<String, FileDiff> files;

  ParsedDiff(Map<String, FileDiff> files) {
    this.files = files;
  }

  public static ParsedDiff of(Diff diff) {
    if (diff instanceof ParsedDiff parsed) {
      return parsed;
    }
    throw new IllegalArgumentException("this Diff is not Muster's; make one with Diff.parse");
  }

  /** As {@link Diff#parse}. */
  public static ParsedDiff parse(String text) {
    DiffParser parser = new DiffParser();
    parser.feed(text);
    return parser.finish();
  }

  @Override
  public List<String> paths() {
    return List.copyOf(files.keySet());
  }

  /** The changed files, by path. */
  public List<FileDiff> files() {
    return List.copyOf(files.values());
  }

  /** The changed file with exactly this path. */
  public Optional<FileDiff> file(String path) {
    return Optional.ofNullable(files.get(path));
  }
}
