package dev.muster.convergence.change.domain;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;

/**
 * How one file differs from the base. Paths start at the project's root and have {@code /} between
 * names. A version is any text that is equal just when the contents are, such as a digest.
 *
 * @param path where the file is now; for a deleted one, where it was
 * @param origin where it was in the base; for a new one, its path
 * @param before its version in the base; empty for a new file
 * @param after its version now; empty for a deleted file
 * @param hunks in order. There are none for a file that is new, deleted, or not merged by lines: a
 *     binary, a link or a submodule.
 */
public record FileChange(
    String path, String origin, Optional<String> before, Optional<String> after, List<Hunk> hunks) {
  public FileChange {
    if (path.isEmpty()) {
      throw new IllegalArgumentException("a changed file has an empty path");
    }
    requireNonNull(origin, "origin");
    hunks = List.copyOf(hunks);
    if (before.isEmpty() && after.isEmpty()) {
      throw new IllegalArgumentException(path + " has a version neither before nor after");
    }
    for (int i = 1; i < hunks.size(); i++) {
      if (hunks.get(i).start() < hunks.get(i - 1).end()) {
        throw new IllegalArgumentException(
            "the hunks of "
                + path
                + " overlap or are out of order at line "
                + hunks.get(i).start());
      }
    }
  }

  public static FileChange added(String path, String version) {
    return new FileChange(path, path, Optional.empty(), Optional.of(version), List.of());
  }

  public static FileChange deleted(String path, String version) {
    return new FileChange(path, path, Optional.of(version), Optional.empty(), List.of());
  }

  /** A file with other contents. With no hunks, it was replaced as a whole. */
  public static FileChange edited(String path, String before, String after, List<Hunk> hunks) {
    return new FileChange(path, path, Optional.of(before), Optional.of(after), hunks);
  }

  /** The same change, of a file that was also moved. */
  public FileChange movedTo(String path) {
    return new FileChange(path, origin, before, after, hunks);
  }

  public boolean isAdded() {
    return before.isEmpty();
  }

  public boolean isDeleted() {
    return after.isEmpty();
  }

  public boolean isMoved() {
    return !path.equals(origin);
  }

  /** The base's lines that the hunks replace. */
  public List<LineRange> ranges() {
    return LineRange.union(hunks.stream().map(Hunk::range).toList());
  }
}
