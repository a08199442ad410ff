package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.orchestration.workspace.domain.ProjectId;
import dev.muster.orchestration.workspace.domain.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells a checkout's own runs from those of other projects. Nothing may be written into the user's
 * repository to mark it, so this goes by its folder, that folder's inode and its first commit.
 * Thread-safe, and every call blocks.
 */
final class ProjectIdentity {
  private final Path folder;

  /** A server lists its runs twice a second. */
  private final Map<ProjectId, Boolean> known = new ConcurrentHashMap<>();

  /** From any folder of the project. */
  ProjectIdentity(Path folder) {
    this.folder = folder;
  }

  /** The top of the work tree that a folder is in; otherwise the folder. */
  static Path rootOf(Path folder) {
    Path real = PortableFiles.real(folder);
    for (Path above = real; above != null; above = above.getParent()) {
      if (Files.exists(above.resolve(".git"))) {
        return above;
      }
    }
    return real;
  }

  private Path root() {
    return rootOf(folder);
  }

  ProjectId id() {
    UserRepository repository = UserRepository.at(folder, Git::findAgain);
    return new ProjectId(
        repository.root().toString(),
        inode(repository.root()),
        repository
            .git()
            .run("rev-list", "--first-parent", "--max-parents=0", repository.head())
            .text());
  }

  /**
   * It is ours if we have its history, unless the clone that it began in is still there and is not
   * this one. A folder that is no repository is shown every run, as a fleet's watcher needs.
   */
  boolean owns(ProjectId startedIn) {
    return known.computeIfAbsent(
        startedIn,
        id -> {
          Path root = root();
          if (WorktreeLinks.common(root).isEmpty()
              || (isSameFolder(id) && id.folder().equals(root.toString()))) {
            return true;
          }
          return hasCommit(root, id.firstCommit())
              && (isSameFolder(id)
                  || !isOtherRepository(id.folder())
                  || !hasCommit(Path.of(id.folder()), id.firstCommit()));
        });
  }

  boolean owns(Site site) {
    return WorktreeLinks.common(root()).isEmpty() || !isOtherRepository(site.folder());
  }

  /** Whether this is the very folder, under whatever name. */
  boolean isSameFolder(ProjectId id) {
    return !id.inode().isEmpty() && id.inode().equals(inode(root()));
  }

  private boolean isOtherRepository(String top) {
    Optional<Path> theirs = GitFiles.resolve(root(), top).flatMap(WorktreeLinks::common);
    return theirs.isPresent() && !theirs.equals(WorktreeLinks.common(root()));
  }

  static boolean hasCommit(Path repository, String commit) {
    return commit.matches("\\p{XDigit}+")
        && GitCommands.hasCommit(Git.findAgain(repository).with("GIT_NO_LAZY_FETCH", "1"), commit);
  }

  /** Without the device, whose number can change at each boot. Empty if there is none. */
  static String inode(Path folder) {
    try {
      return String.valueOf(Files.getAttribute(folder, "unix:ino"));
    } catch (IOException | UnsupportedOperationException none) {
      return "";
    }
  }
}
