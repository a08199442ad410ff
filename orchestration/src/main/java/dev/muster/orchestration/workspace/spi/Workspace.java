package dev.muster.orchestration.workspace.spi;

import dev.muster.core.MusterException;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.util.List;
import java.util.Optional;

/**
 * The place where a run, or one of its members, works. Its methods are called one at a time on the
 * executor for blocking work, while nobody is working there. After a crash, one that moves the
 * workspace is called again, from the save that the journal has.
 */
public interface Workspace {
  Site site();

  /**
   * Keeps what has changed since the last save.
   *
   * @param byMember false after a command, whose new files are by-products and are left out until a
   *     member changes them
   */
  Snapshot save(String message, boolean byMember);

  /** The diff from the start to the last save, cut to about this many characters if it says so. */
  String diff(int limit);

  /**
   * The change that a team of reviewers is to review: from where the start left a base, to the
   * start.
   *
   * @param base empty for the project's default branch
   * @param limit the most characters of diff
   * @return empty if the workspace has no history; findings are then not anchored
   */
  default Optional<Patch> patch(Optional<String> base, int limit) {
    return Optional.empty();
  }

  /**
   * Merges members' work into the run's workspace, in order. One that conflicts changes nothing.
   * Needed only with {@link Project#isolate}, as are the next two.
   *
   * @return what came of each offer
   */
  default List<MergeAttempt> merge(List<MergeOffer> offers) {
    throw new MusterException("this workspace cannot merge");
  }

  /** Merges a save of the run's workspace into a member's. A conflict is left in its files. */
  default WorktreeUpdate catchUp(Snapshot landed) {
    throw new MusterException("this workspace cannot merge");
  }

  /**
   * Finishes a merge if the last save resolves its conflict; otherwise gives the conflict again,
   * with its problems.
   *
   * @param oneSideMeant whether a file may be left just as one side had it
   */
  default WorktreeUpdate settle(MergeConflict conflict, boolean oneSideMeant) {
    throw new MusterException("this workspace cannot merge");
  }

  /**
   * Goes back to an earlier save, and keeps what that takes back where the user can find it.
   *
   * @param rewind which of the run's rewinds this is, from 1
   */
  default void restore(Snapshot snapshot, int rewind) {
    throw new MusterException("this workspace cannot be rewound");
  }

  /** Lets go of what it holds in this process. Its files stay. The last call; it must not block. */
  default void release() {}

  /** What the user should be told, since this was last asked. */
  default List<String> takeNotices() {
    return List.of();
  }
}
