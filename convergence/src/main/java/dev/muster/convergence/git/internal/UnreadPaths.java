package dev.muster.convergence.git.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.RelativePaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Where a worktree may have work that its snapshot lacks.
 *
 * @param reasons by the path of a file or folder; the empty path stands for everything
 */
record UnreadPaths(NavigableMap<String, String> reasons) {
  static UnreadPaths of(Path root, Collection<String> setAside, Collection<String> unreadable) {
    NavigableMap<String, String> reasons = new TreeMap<>();
    setAside.forEach(
        path -> reasons.put(path, "the rebase in " + root + " has work still to put back"));
    unreadable.forEach(
        path -> reasons.put(path, "git cannot open a folder in " + root + ": " + path + "/"));
    return new UnreadPaths(reasons);
  }

  /** The verdict, made unknown wherever one may have changed what the other has. Hot stays hot. */
  static PairVerdict markUnknown(PairVerdict verdict, WorktreeSnapshot a, WorktreeSnapshot b) {
    if (a.root().equals(b.root())) {
      return verdict;
    }
    NavigableMap<String, String> unknown = new TreeMap<>(a.unread().sharedWith(b));
    unknown.putAll(b.unread().sharedWith(a));
    verdict.files().stream().filter(Overlap::isHot).map(Overlap::path).forEach(unknown::remove);
    if (unknown.isEmpty()) {
      return verdict;
    }
    List<Overlap> files =
        new ArrayList<>(
            Immutable.without(verdict.files(), file -> unknown.containsKey(file.path())));
    unknown
        .keySet()
        .forEach(path -> files.add(Overlap.of(path, CollisionSeverity.UNKNOWN, Overlap.CONTENT)));
    String first = unknown.firstKey();
    return new PairVerdict(
        files,
        verdict
            .unknown()
            .or(() -> Optional.of(first + " cannot be compared, since " + unknown.get(first))));
  }

  /** The paths of another's work, read or not, that are unread here. */
  private Map<String, String> sharedWith(WorktreeSnapshot other) {
    Map<String, String> found = new HashMap<>();
    if (!reasons.isEmpty()) {
      Stream.concat(
              other.changes().files().stream().flatMap(it -> Stream.of(it.path(), it.origin())),
              other.unread().reasons().keySet().stream())
          .forEach(
              path ->
                  Stream.concat(Stream.of(path, ""), RelativePaths.above(path).stream())
                      .filter(reasons::containsKey)
                      .findFirst()
                      .ifPresent(place -> found.put(path, requireNonNull(reasons.get(place)))));
    }
    return found;
  }
}
