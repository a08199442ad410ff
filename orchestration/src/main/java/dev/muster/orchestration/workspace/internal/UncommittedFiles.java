package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.BuildOutput;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Lists the files of a worktree that no commit has as they are: ignored, untracked or edited, in
 * its submodules too. Ignored build output is left out. Every method blocks.
 */
final class UncommittedFiles {
  private static final int SUBMODULE_DEPTH = 8;

  private final List<Path> found = new ArrayList<>();

  private UncommittedFiles() {}

  /** The paths of one repository that no commit has as they are. A folder's ends in a slash. */
  record Listing(List<GitPath> notIgnored, List<GitPath> ignored) {
    static Listing of(Git git, String... options) {
      Listing listing = new Listing(new ArrayList<>(), new ArrayList<>());
      for (GitPath entry : git.status(options)) {
        (entry.raw().startsWith("!!") ? listing.ignored : listing.notIgnored)
            .add(entry.afterStatus());
      }
      return listing;
    }
  }

  /**
   * @param known the worktree's own listing, if a save has just made one
   */
  static List<Path> in(Git git, Path worktree, Optional<Listing> known) throws IOException {
    UncommittedFiles files = new UncommittedFiles();
    files.repository(git, worktree, known, 0);
    return files.found;
  }

  private void repository(Git git, Path top, Optional<Listing> known, int depth)
      throws IOException {
    Git here = git.in(top);
    Listing listing = known.orElseGet(() -> Listing.of(here, "--ignore-submodules=all"));
    for (boolean ignored : List.of(false, true)) {
      for (GitPath path : ignored ? listing.ignored() : listing.notIgnored()) {
        walk(FileNames.resolve(top, path.name().replaceFirst("/$", "")), ignored);
      }
    }
    if (!Files.exists(top.resolve(".gitmodules")) || depth == SUBMODULE_DEPTH) {
      return;
    }
    for (GitPath entry : here.run("ls-files", "-z", "--stage").paths()) {
      if (entry.raw().startsWith("160000 ")) {
        Path submodule = FileNames.resolve(top, entry.name().split("\t", 2)[1]);
        if (Files.exists(submodule.resolve(".git"))) {
          repository(git, submodule, Optional.empty(), depth + 1);
        } else {
          // Git does not look into a submodule that was never checked out.
          walk(submodule, false);
        }
      }
    }
  }

  private void walk(Path start, boolean ignored) throws IOException {
    if (!Files.exists(start, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    Files.walkFileTree(
        start,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes)
              throws IOException {
            return ignored && BuildOutput.isFolderOf(folder)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            if (!ignored || !BuildOutput.isFileOf(file)) {
              found.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException unreadable) {
            found.add(file);
            return FileVisitResult.CONTINUE;
          }
        });
  }
}
