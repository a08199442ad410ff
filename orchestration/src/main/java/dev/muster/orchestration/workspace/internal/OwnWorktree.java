package dev.muster.orchestration.workspace.internal;

/** What a run may ask of a workspace that is a worktree of our own making. Every call blocks. */
public interface OwnWorktree {
  /** Whether it was made anew and has had no save since, so that its setup may never have run. */
  boolean owesSetup();

  /**
   * Says that nobody has worked in it since it was checked out, and that somebody is about to. The
   * first save then need not read the files that the checkout wrote last.
   */
  void vouch();
}
