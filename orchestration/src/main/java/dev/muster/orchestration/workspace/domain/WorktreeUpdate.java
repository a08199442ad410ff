package dev.muster.orchestration.workspace.domain;

import java.util.Optional;

/**
 * A member's worktree after the run's branch was merged into it.
 *
 * @param conflict what the member has to resolve before its work can land
 */
public record WorktreeUpdate(Snapshot snapshot, Optional<MergeConflict> conflict) {}
