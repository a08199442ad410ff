package dev.muster.convergence.change.domain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * All that a worktree has changed since it left the base: committed, uncommitted and untracked.
 * Immutable, and equal by value.
 */
public sealed interface Changes permits ChangesValue {
  /**
   * Changes with no revision and no known clash with the base.
   *
   * @param base names the state that they are measured from, such as a commit
   */
  static Changes of(String base, List<FileChange> files) {
    return new ChangesValue(base, files, "", Map.of(), List.of(), Optional.empty());
  }

  /** The state that the changes are measured from. */
  String base();

  /** In order of path. */
  List<FileChange> files();

  /** Tells apart states with equal files that might merge differently. It may be empty. */
  String revision();

  /** The files that would conflict with the base branch as it is now, in order. */
  default List<String> againstBase() {
    return List.copyOf(linesAgainstBase().keySet());
  }

  /** For each of {@link #againstBase}, the lines of {@link #base} that clash, if they are known. */
  Map<String, List<LineRange>> linesAgainstBase();

  /** The branch that is checked out. */
  Optional<String> branch();

  /**
   * The changed files whose merge keeps both sides' lines, as {@code merge=union} does, in order.
   */
  List<String> unionFiles();

  default Changes withRevision(String revision) {
    return new ChangesValue(base(), files(), revision, linesAgainstBase(), unionFiles(), branch());
  }

  default Changes withAgainstBase(List<String> paths) {
    Map<String, List<LineRange>> unplaced = new TreeMap<>();
    paths.forEach(path -> unplaced.put(path, List.of()));
    return withLinesAgainstBase(unplaced);
  }

  default Changes withLinesAgainstBase(Map<String, List<LineRange>> lines) {
    return new ChangesValue(base(), files(), revision(), lines, unionFiles(), branch());
  }

  default Changes withUnionFiles(List<String> paths) {
    return new ChangesValue(base(), files(), revision(), linesAgainstBase(), paths, branch());
  }

  default Changes withBranch(Optional<String> branch) {
    return new ChangesValue(base(), files(), revision(), linesAgainstBase(), unionFiles(), branch);
  }
}
