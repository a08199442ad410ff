package dev.muster.convergence.git.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.ListedWorktree;
import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The user's repository, which is only ever read. */
final class WatchedRepository {
  private final Git git;
  private final Path common;
  private final Optional<Path> main;
  private Optional<String> listedAt = Optional.empty();
  private List<Path> worktrees = List.of();

  WatchedRepository(Path project) {
    if (!Files.isDirectory(project)) {
      throw new MusterException("the project " + project.toAbsolutePath() + " is not a folder");
    }
    // Fetching a partial clone's missing objects would reach the network, and write.
    Git git = Git.find(project).with("GIT_NO_LAZY_FETCH", "1");
    Git.Output found = git.attempt("rev-parse", "--path-format=absolute", "--git-common-dir");
    if (!found.succeeded()) {
      throw new MusterException(
          found.errors().contains("not a git repository")
              ? project.toAbsolutePath() + " is not a git repository"
              : "git cannot read " + project.toAbsolutePath() + ": " + found.errors());
    }
    common = path(project, found);
    // Where the git folder lies apart from the files, only the main worktree knows where it is.
    Git.Output top = git.attempt("rev-parse", "--show-toplevel");
    boolean isMain =
        top.succeeded() && path(project, git.run("rev-parse", "--absolute-git-dir")).equals(common);
    this.git = git.in(common).with("GIT_DIR", ".");
    main = isMain ? Optional.of(path(project, top)) : Optional.empty();
  }

  /** Git for the refs and objects. It needs none of the worktrees, any of which may be removed. */
  Git git() {
    return git;
  }

  /** Git as a user would run it in a folder. */
  Git gitIn(Path folder) {
    return git.without("GIT_DIR").in(folder);
  }

  /** The git folder that all worktrees share. */
  Path common() {
    return common;
  }

  /** The main one first, and also those whose folders are gone. */
  List<Path> worktrees() {
    Optional<String> stamp = Optional.of(GitStateStamps.ofWorktrees(common));
    if (!stamp.equals(listedAt)) {
      List<Path> listed = new ArrayList<>();
      ListedWorktree.all(git).forEach(found -> listed.add(found.bare() ? common : found.folder()));
      main.ifPresent(folder -> listed.set(0, folder));
      listed.remove(common);
      worktrees = List.copyOf(listed);
      listedAt = stamp;
    }
    return worktrees;
  }

  /** The one path that a command printed, with no link in it. */
  private static Path path(Path on, Git.Output output) {
    String text = FileNames.decode(output.bytes());
    return real(FileNames.path(on.getFileSystem(), text.substring(0, text.length() - 1)));
  }

  static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw new MusterException(path + " cannot be reached: " + Failures.describe(e), e);
    }
  }
}
