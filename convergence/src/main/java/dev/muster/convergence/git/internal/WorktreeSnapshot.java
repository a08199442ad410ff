package dev.muster.convergence.git.internal;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.core.git.internal.Git;
import java.nio.file.Path;

/**
 * A worktree at one moment.
 *
 * @param git runs in the worktree, and sees our objects
 * @param gitWithoutAttributes sees our objects, and none of the worktree's attributes
 * @param commit of ours, on top of the worktree's head, with all of its work
 * @param attributes the same for two worktrees in which git merges alike
 */
record WorktreeSnapshot(
    Git git,
    Git gitWithoutAttributes,
    Path root,
    String tree,
    String commit,
    BranchHistory history,
    String attributes,
    Changes changes,
    UnreadPaths unread) {}
