package dev.muster.orchestration.workspace.domain;

import java.util.List;
import java.util.stream.Stream;

/**
 * What was removed of ended runs, and what was not. Immutable, and equal by value.
 *
 * @param forgotten the runs whose history was dropped
 */
public record Cleanup(
    List<String> removed,
    List<Kept> kept,
    List<String> removedBranches,
    List<Kept> keptBranches,
    List<String> forgotten) {
  public static final Cleanup NOTHING = new Cleanup(List.of(), List.of(), List.of(), List.of());

  public Cleanup {
    removed = List.copyOf(removed);
    kept = List.copyOf(kept);
    removedBranches = List.copyOf(removedBranches);
    keptBranches = List.copyOf(keptBranches);
    forgotten = List.copyOf(forgotten);
  }

  /** What a project did, which has no history to drop. */
  public Cleanup(
      List<String> removed,
      List<Kept> kept,
      List<String> removedBranches,
      List<Kept> keptBranches) {
    this(removed, kept, removedBranches, keptBranches, List.of());
  }

  public static Cleanup forgetting(String run) {
    return new Cleanup(List.of(), List.of(), List.of(), List.of(), List.of(run));
  }

  /** These folders, left for one reason. */
  public static Cleanup keeping(List<String> folders, String reason) {
    return new Cleanup(
        List.of(),
        folders.stream().map(folder -> new Kept(folder, reason)).toList(),
        List.of(),
        List.of());
  }

  public Cleanup plus(Cleanup more) {
    return new Cleanup(
        both(removed, more.removed),
        both(kept, more.kept),
        both(removedBranches, more.removedBranches),
        both(keptBranches, more.keptBranches),
        both(forgotten, more.forgotten));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** A worktree's folder or a branch that was left, and why. */
  public record Kept(String name, String reason) {}
}
