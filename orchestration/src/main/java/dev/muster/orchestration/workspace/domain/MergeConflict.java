package dev.muster.orchestration.workspace.domain;

import java.util.List;

/**
 * A merge that git could not finish, and that lies in a member's worktree for it to resolve.
 *
 * @param own the member's work before the merge
 * @param landed the run's branch, as it was merged in
 * @param files the first 100 that conflict
 * @param problems what was still wrong when it was last looked at; empty at first
 */
public record MergeConflict(
    Snapshot own, Snapshot landed, List<String> files, List<String> problems) {
  public MergeConflict {
    files = files.stream().limit(100).toList();
    problems = problems.stream().limit(100).toList();
  }
}
