package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.OwnerOnly;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.GitFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where a project's state goes when the host names no place. The folder is named for the project's
 * path, and holds a note under the project's inode by which it is found again after a rename: a
 * version line, then the project's first commit if it has one, and a full stop.
 */
public final class StateFolderLocator {
  private static final Logger LOG = LoggerFactory.getLogger(StateFolderLocator.class);
  private static final String NOTE_HEADER = "muster project 1\n";

  private StateFolderLocator() {}

  public static Path forProject(Path project) {
    return forProject(
        project,
        System.getenv(),
        System.getProperty("os.name", ""),
        System.getProperty("user.home", ""));
  }

  static Path forProject(
      Path project, Map<String, String> environment, String os, String userHome) {
    Path root = ProjectIdentity.rootOf(project);
    String name = String.valueOf(root.getFileName()).replaceAll("[^A-Za-z0-9_-]+", "_");
    String folder =
        name.substring(0, Math.min(name.length(), 40)) + "-" + Digests.hex(root.toString(), 6);
    Path all = userState(environment, os, userHome).resolve("muster");
    return Files.exists(all.resolve(folder))
        ? all.resolve(folder)
        : underEarlierName(all, root).orElse(all.resolve(folder));
  }

  private static Optional<Path> underEarlierName(Path all, Path root) {
    String note = noteName(root);
    return children(all).stream()
        .filter(state -> isNoteOf(root, state.resolve(note)))
        .findFirst()
        .or(() -> ofUnlinkedWorktree(all, root));
  }

  /** A deleted folder's inode soon goes to another, which its history gives away. */
  private static boolean isNoteOf(Path root, Path note) {
    return noted(note)
        .filter(
            commit ->
                commit.isEmpty()
                    ? firstCommit(root).isEmpty()
                    : ProjectIdentity.hasCommit(root, commit))
        .isPresent();
  }

  /** For a project that has no note, or was moved to another file system. */
  private static Optional<Path> ofUnlinkedWorktree(Path all, Path root) {
    Path real = PortableFiles.real(all);
    return WorktreeLinks.recordedWorktrees(root.resolve(".git")).stream()
        .filter(
            worktree ->
                worktree.startsWith(real) && worktree.getNameCount() == real.getNameCount() + 3)
        .filter(worktree -> Files.exists(worktree) && WorktreeLinks.common(worktree).isEmpty())
        .map(worktree -> all.resolve(worktree.getName(real.getNameCount())))
        .findFirst();
  }

  /**
   * Closes a state folder that exists to other users; and in one of the default place, notes the
   * project. Blocks, and logs its failures.
   */
  public static void claim(Path state, Path project) {
    OwnerOnly.restrictState(state);
    if (state.resolveSibling("").endsWith("muster") && Files.isDirectory(state)) {
      Path root = ProjectIdentity.rootOf(project);
      Path note = state.resolve(noteName(root));
      if (ProjectIdentity.inode(root).isEmpty()
          || (Files.exists(note) && !noted(note).equals(Optional.of("")))) {
        return;
      }
      try {
        AtomicFile.writeUnsynced(note, (NOTE_HEADER + firstCommit(root) + ".").getBytes(UTF_8));
      } catch (IOException e) {
        LOG.warn(
            "{} could not be written, so renaming the project may lose sight of its state",
            note,
            e);
      }
    }
  }

  private static String noteName(Path root) {
    return "project-" + ProjectIdentity.inode(root);
  }

  private static Optional<String> noted(Path note) {
    return GitFiles.text(note)
        .filter(text -> text.startsWith(NOTE_HEADER) && text.endsWith("."))
        .map(text -> text.substring(NOTE_HEADER.length(), text.length() - 1));
  }

  private static String firstCommit(Path root) {
    try {
      return Files.exists(root.resolve(".git")) ? new ProjectIdentity(root).id().firstCommit() : "";
    } catch (MusterException noCommit) {
      return "";
    }
  }

  /** A folder's entries, in order; none if it cannot be read. */
  static List<Path> children(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException | UncheckedIOException none) {
      return List.of();
    }
  }

  private static Path userState(Map<String, String> environment, String os, String userHome) {
    Function<String, Optional<Path>> variable =
        name -> Optional.ofNullable(environment.get(name)).map(Path::of).filter(Path::isAbsolute);
    if (os.startsWith("Windows")) {
      return variable.apply("LOCALAPPDATA").orElse(Path.of(userHome, "AppData", "Local"));
    }
    Path home = variable.apply("HOME").orElse(Path.of(userHome));
    return variable
        .apply("XDG_STATE_HOME")
        .orElse(
            home.resolve(os.startsWith("Mac") ? "Library/Application Support" : ".local/state"));
  }
}
