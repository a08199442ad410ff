package dev.muster.orchestration.workspace.internal;

/** What a run may ask of a workspace that is a work tree on disk. */
public interface GitWorkspace {
  WorkspaceSecrets secrets();

  /** The commit that was checked out when the run began. */
  String startCommit();

  /** Adds to the secrets what a setup command has left ignored. Blocks. */
  void afterSetup();
}
