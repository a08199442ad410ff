package dev.muster.convergence.change.domain;

import java.util.List;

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
    return new ChangesValue(base, files, "", List.of(), List.of());
  }

  /** The state that the changes are measured from. */
  String base();

  /** In order of path. */
  List<FileChange> files();

  /** Tells apart states with equal files that might merge differently. It may be empty. */
  String revision();

  /** The files that would conflict with the base branch as it is now, in order. */
  List<String> againstBase();

  /**
   * The changed files whose merge keeps both sides' lines, as {@code merge=union} does, in order.
   */
  List<String> unionFiles();

  default Changes withRevision(String revision) {
    return new ChangesValue(base(), files(), revision, againstBase(), unionFiles());
  }

  default Changes withAgainstBase(List<String> paths) {
    return new ChangesValue(base(), files(), revision(), paths, unionFiles());
  }

  default Changes withUnionFiles(List<String> paths) {
    return new ChangesValue(base(), files(), revision(), againstBase(), paths);
  }
}
