package dev.muster.orchestration.workspace.internal;

import java.nio.file.Path;

/** Where a project on disk is. */
public record ProjectFolders(Path usersCheckout, StateLayout state) {
  /** From any folder of the project. Blocks for a moment. */
  public static ProjectFolders of(Path project, Path state) {
    return new ProjectFolders(ProjectIdentity.rootOf(project), StateLayout.of(state));
  }
}
