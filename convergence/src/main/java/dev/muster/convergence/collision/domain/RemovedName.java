package dev.muster.convergence.collision.domain;

/**
 * A declaration, import or file that one worktree has removed, renamed or moved, and that the other
 * has begun to use in the file of the {@link Overlap}.
 *
 * @param removedByA whether the first of the pair removed it; see {@link Collision#removerOf}
 * @param removedPath where it was, in the base
 * @param removedLine in the base
 * @param usedLine in the other worktree's copy of its file, as that is now
 */
public record RemovedName(
    String name, boolean removedByA, String removedPath, int removedLine, int usedLine) {}
