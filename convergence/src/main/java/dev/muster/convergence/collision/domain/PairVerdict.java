package dev.muster.convergence.collision.domain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * How two worktrees get along. They are clear of each other only if there is no file and no doubt.
 *
 * @param files in order of path. Of several for one path the most severe is kept, and of those the
 *     last.
 * @param unknown why the files may not be the whole truth
 */
public record PairVerdict(List<Overlap> files, Optional<String> unknown) {
  public PairVerdict {
    Map<String, Overlap> byPath = new TreeMap<>();
    for (Overlap file : files) {
      byPath.merge(
          file.path(),
          file,
          (first, next) -> first.severity().compareTo(next.severity()) < 0 ? first : next);
    }
    files = List.copyOf(byPath.values());
    if (unknown.isEmpty()) {
      unknown =
          files.stream()
              .filter(file -> file.severity() == CollisionSeverity.UNKNOWN)
              .findFirst()
              .map(file -> "the changes to " + file.path() + " cannot be compared");
    }
  }

  public static PairVerdict of(List<Overlap> files) {
    return new PairVerdict(files, Optional.empty());
  }

  /** Nothing could be told. */
  public static PairVerdict unknown(String reason) {
    return new PairVerdict(List.of(), Optional.of(reason));
  }
}
