package dev.muster.orchestration.workspace.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.Revisions;
import dev.muster.core.process.internal.Orphans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** A user's checkout, checked to be usable for a run. Its git runs at the root. */
public record UserRepository(Git git, Path root, String head) {
  static UserRepository at(Path folder) {
    return at(folder, Git::find);
  }

  static UserRepository at(Path folder, Function<Path, Git> findGit) {
    if (!Files.isDirectory(folder)) {
      throw new MusterException(
          "the project "
              + folder
              + (Files.exists(folder) ? " is not a folder" : " does not exist"));
    }
    Git found = findGit.apply(folder);
    Git.Output both =
        found.attempt("rev-parse", "--show-toplevel", "--verify", "--quiet", "HEAD^{commit}");
    String text = both.text();
    if (text.isEmpty()) {
      throw new MusterException(
          both.errors().contains("not a git repository")
              ? folder + " is not a git repository; run 'git init' there and make a commit"
              : folder
                  + " is not a git repository with a work tree that Muster can use: "
                  + both.errors());
    }
    if (!both.succeeded()) {
      throw new MusterException(
          "the repository "
              + PortableFiles.real(Path.of(text))
              + " has no commit yet; make one for the team to start from");
    }
    int end = text.lastIndexOf('\n');
    Path root = PortableFiles.real(Path.of(text.substring(0, end)));
    return new UserRepository(found.in(root), root, text.substring(end + 1));
  }

  /** The same, with its git marked as working for this folder, so that a later host can end it. */
  UserRepository workingFor(Path folder) {
    return new UserRepository(git.with(Orphans.markerFor(folder), "1"), root, head);
  }

  /** The same, for a checkout that has the machine to itself and so may use several cores. */
  UserRepository checkingOutInParallel() {
    int workers = Math.min(4, Runtime.getRuntime().availableProcessors());
    return new UserRepository(
        git.setting("checkout.workers", Integer.toString(workers)), root, head);
  }

  /** Refuses a checkout in which git is waiting for the user to finish something. Blocks. */
  public void requireSettled() {
    Path own = gitPath("HEAD").resolveSibling("");
    Revisions revisions = new Revisions(git);
    if (Files.exists(own.resolve("MERGE_HEAD"))) {
      throw unsettled("a merge");
    }
    if (Files.exists(own.resolve("rebase-merge")) || Files.exists(own.resolve("rebase-apply"))) {
      throw unsettled("a rebase");
    }
    if (revisions.find("CHERRY_PICK_HEAD").isPresent()) {
      throw unsettled("a cherry-pick");
    }
    if (revisions.find("REVERT_HEAD").isPresent()) {
      throw unsettled("a revert");
    }
    if (!git.run("ls-files", "--unmerged").text().isEmpty()) {
      throw unsettled("a merge, with files whose conflicts are not resolved");
    }
  }

  private static MusterException unsettled(String what) {
    return new MusterException(
        "your checkout is in the middle of " + what + "; finish or abort it first");
  }

  /** The git folder that all of its worktrees share. */
  Path common() {
    return WorktreeLinks.common(root).orElseGet(() -> gitPath("."));
  }

  /** A file of git's own, such as {@code index}, wherever this checkout keeps it. */
  public Path gitPath(String name) {
    return Path.of(git.run("rev-parse", "--path-format=absolute", "--git-path", name).text());
  }

  /** Git that reads the objects that this one does, and writes its own into another folder. */
  public static Git writingObjectsTo(Git git, Path objects) throws IOException {
    Files.writeString(
        Files.createDirectories(objects.resolve("info")).resolve("alternates"),
        git.run("rev-parse", "--path-format=absolute", "--git-path", "objects").text() + "\n");
    return git.with("GIT_OBJECT_DIRECTORY", objects.toString());
  }
}
