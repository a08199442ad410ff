package dev.muster.orchestration.workspace.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Where a project on disk is. */
public record ProjectFolders(Path usersCheckout, StateLayout state) {
  /** From any folder of the project. Blocks for a moment. */
  public static ProjectFolders of(Path project, Path state) {
    return new ProjectFolders(ProjectIdentity.rootOf(project), StateLayout.of(state));
  }

  /** Gives a folder the user's untracked files that a run's worktrees get. Blocks. */
  public void copyFiles(List<String> globs, Path folder) throws IOException {
    if (!globs.isEmpty()) {
      CopiedFiles.copy(UserRepository.at(usersCheckout), globs, folder, notice -> {});
    }
  }
}
