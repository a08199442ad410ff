package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worktree of our own, on a branch that gets a commit for each turn that changed something. */
final class WorktreeWorkspace extends RecordedWorkspace {
  private static final Logger LOG = LoggerFactory.getLogger(WorktreeWorkspace.class);

  private final Git git;
  private final String ref;
  private final TreeRecorder recorder;
  private final GitLink link;

  private WorktreeWorkspace(
      Git git, Site site, TreeRecorder recorder, GitLink link, List<String> notices) {
    super(site, recorder, notices);
    this.link = link;
    this.git = git;
    this.ref = "refs/heads/" + site.branch().orElseThrow();
    this.recorder = recorder;
  }

  static Workspace create(
      Repository repository,
      Path scratch,
      Path folder,
      String branch,
      RunSpec spec,
      List<String> notices)
      throws IOException {
    Git user = underOurName(repository.git());
    // The empty old value makes git refuse a branch that exists, so the one undone below is ours.
    user.run("update-ref", "-m", "muster: start", "refs/heads/" + branch, repository.head(), "");
    try {
      user.run("worktree", "add", "--quiet", folder.toString(), branch);
      try {
        return prepare(repository, scratch, folder, branch, spec, notices);
      } catch (IOException | RuntimeException e) {
        // No result would name it, and it may hold copied secrets.
        user.attempt("worktree", "remove", "--force", folder.toString());
        throw e;
      }
    } catch (IOException | RuntimeException e) {
      user.attempt("update-ref", "-d", "refs/heads/" + branch, repository.head());
      throw e;
    }
  }

  private static Workspace prepare(
      Repository repository,
      Path scratch,
      Path folder,
      String branch,
      RunSpec spec,
      List<String> notices)
      throws IOException {
    Git user = underOurName(repository.git());
    // Named outright, since an agent can rewrite the worktree's .git file to point anywhere.
    Path gitDir = Path.of(user.in(folder).run("rev-parse", "--absolute-git-dir").text());
    Git git =
        user.in(folder).with("GIT_DIR", gitDir.toString()).with("GIT_WORK_TREE", folder.toString());
    Set<GitPath> copied = Copier.copy(repository, folder, spec.copy(), notices::add);
    warnOfWhatIsUnseen(repository, folder, copied, notices);
    TreeRecorder recorder =
        new TreeRecorder(
            git, folder, gitDir.resolve("index"), scratch.resolve("index"), copied, notices::add);
    Snapshot start =
        new Snapshot(git.run("rev-parse", "HEAD^{tree}").text(), Optional.of(repository.head()));
    return new WorktreeWorkspace(
        git,
        new Site(folder.toString(), Optional.of(branch), start),
        recorder,
        new GitLink(folder, scratch, notices::add),
        notices);
  }

  private static Git underOurName(Git git) {
    return git.with("GIT_AUTHOR_NAME", "Muster")
        .with("GIT_AUTHOR_EMAIL", "muster@localhost")
        .with("GIT_COMMITTER_NAME", "Muster")
        .with("GIT_COMMITTER_EMAIL", "muster@localhost");
  }

  private static void warnOfWhatIsUnseen(
      Repository repository, Path folder, Set<GitPath> copied, List<String> notices) {
    long unseen =
        repository
            .git()
            .run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
            .paths()
            .stream()
            .filter(entry -> !copied.contains(new GitPath(entry.raw().substring("XY ".length()))))
            .count();
    if (unseen > 0) {
      notices.add(
          "you have uncommitted changes in "
              + unseen
              + (unseen == 1 ? " file" : " files")
              + "; the team starts from commit "
              + repository.head().substring(0, 10)
              + " and does not see them");
    }
    if (Files.exists(folder.resolve(".gitmodules"))) {
      notices.add(
          "a new worktree's submodules are empty; 'git submodule update --init' as a setup command fills them");
    }
  }

  @Override
  Snapshot keep(Snapshot before, String tree, String message) {
    link.restore();
    String tip = before.commit().orElseThrow();
    boolean untouched =
        git.attempt("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
            .text()
            .equals(tip + "\n" + ref);
    if (untouched && tree.equals(before.state())) {
      return before;
    }
    String parent = untouched ? tip : agentsCommit(tip).orElse(tip);
    String parentTree =
        parent.equals(tip) ? before.state() : git.run("rev-parse", parent + "^{tree}").text();
    String commit =
        tree.equals(parentTree)
            ? parent
            : git.feed(message.getBytes(UTF_8), "commit-tree", "--no-gpg-sign", "-p", parent, tree)
                .text();
    git.run("update-ref", "-m", "muster: save", ref, commit);
    if (!untouched) {
      git.run("symbolic-ref", "HEAD", ref);
    }
    Git.Output reset = git.attempt("reset", "--quiet");
    if (!reset.succeeded()) {
      LOG.warn(
          "The work is committed, but the worktree's own index is out of date: {}", reset.errors());
    }
    return new Snapshot(tree, Optional.of(commit));
  }

  /**
   * Commits that the agent made itself are kept if they build on ours and add no file that we would
   * leave out. Otherwise their changes go into our commit, so a copied secret never enters history.
   */
  private Optional<String> agentsCommit(String tip) {
    Git.Output head = git.attempt("rev-parse", "--verify", "--quiet", "HEAD^{commit}");
    if (!head.succeeded()
        || !git.attempt("merge-base", "--is-ancestor", tip, head.text()).succeeded()) {
      return Optional.empty();
    }
    String commits = git.run("rev-list", tip + ".." + head.text()).text() + "\n";
    List<GitPath> added =
        git.feed(
                commits.getBytes(UTF_8),
                "diff-tree",
                "--stdin",
                "--no-commit-id",
                "-r",
                "-m",
                "--root",
                "--no-renames",
                "--diff-filter=A",
                "--name-only",
                "-z")
            .paths();
    return recorder.holds(added) ? Optional.of(head.text()) : Optional.empty();
  }
}
