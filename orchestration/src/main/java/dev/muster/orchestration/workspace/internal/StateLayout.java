package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.PortableFiles;
import java.nio.file.Path;

/**
 * Where a state folder keeps workspaces. A run's own is named by the run's id, and a member's by
 * that, a dot and more. Each has a scratch folder of its name, for what git cannot tell of it.
 */
public record StateLayout(Path root) {
  /** With links resolved, as git gives paths. Blocks for a moment. */
  public static StateLayout of(Path state) {
    return new StateLayout(PortableFiles.real(state));
  }

  /** The run that a worktree or a scratch folder belongs to. */
  public static String runOf(Path folder) {
    return nameOf(folder).replaceFirst("\\..*", "");
  }

  public static String nameOf(Path folder) {
    return String.valueOf(folder.getFileName());
  }

  /** Whether a folder lies where some state folder keeps its worktrees. */
  public static boolean isWorktree(Path folder) {
    return folder.resolveSibling("").endsWith("worktrees");
  }

  Path worktrees() {
    return root.resolve("worktrees");
  }

  Path scratchFolders() {
    return root.resolve("runs");
  }

  public Path worktree(String name) {
    return worktrees().resolve(name);
  }

  public Path scratch(String name) {
    return scratchFolders().resolve(name);
  }

  public Path scratchOf(Path worktree) {
    return scratch(nameOf(worktree));
  }
}
