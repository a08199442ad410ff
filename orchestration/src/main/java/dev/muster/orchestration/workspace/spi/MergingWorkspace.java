package dev.muster.orchestration.workspace.spi;

import dev.muster.core.MusterException;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.util.List;
import java.util.Optional;

/** A workspace that exchanges work with the others of its run; see {@link IsolatingProject}. */
public interface MergingWorkspace extends Workspace {
  /**
   * Writes the files of a member's new workspace, if {@link IsolatingProject#isolate} has left that
   * undone. It is the first call but for {@link #site}, and is made while the run's first turn or
   * check goes on in the run's own workspace. It is repeated if it fails.
   */
  default void writeFiles() {}

  /**
   * Merges members' work into the run's workspace, in order. One that conflicts changes nothing.
   *
   * @return what came of each offer
   */
  List<MergeAttempt> merge(List<MergeOffer> offers);

  /** Merges a save of the run's workspace into a member's. A conflict is left in its files. */
  WorktreeUpdate catchUp(Snapshot landed);

  /**
   * Finishes a merge if the last save resolves its conflict; otherwise gives the conflict again,
   * with its problems.
   *
   * @param oneSideMeant whether a file may be left just as one side had it
   */
  WorktreeUpdate settle(MergeConflict conflict, boolean oneSideMeant);

  /**
   * Merges the user's checkout into the run's workspace, against the start of its {@link #site}. A
   * conflict is left in its files. Once none is left, that start is the user's work.
   *
   * @param conflict an earlier one, which is to be settled instead, as by {@link #settle}
   */
  default WorktreeUpdate mergeUsersWork(
      RunSpec spec, Optional<MergeConflict> conflict, boolean oneSideMeant) {
    throw new MusterException("this workspace cannot merge its user's work");
  }

  /** Puts back the start of its {@link #site}, for a rewind to before {@link #mergeUsersWork}. */
  default void restoreStart(Snapshot start) {}

  @Override
  default Optional<MergingWorkspace> merging() {
    return Optional.of(this);
  }
}
