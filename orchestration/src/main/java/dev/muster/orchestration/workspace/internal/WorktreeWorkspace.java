package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worktree of our own, on a branch that gets a commit for each turn that changed something. */
final class WorktreeWorkspace extends RecordedWorkspace {
  private static final Logger LOG = LoggerFactory.getLogger(WorktreeWorkspace.class);

  private final Git user;
  private final Git git;
  private final String ref;
  private final TreeRecorder recorder;
  private final GitLink link;

  private WorktreeWorkspace(
      Repository repository,
      Git git,
      Site site,
      Snapshot latest,
      TreeRecorder recorder,
      GitLink link,
      List<String> notices) {
    super(site, latest, recorder, notices);
    this.link = link;
    this.user = underOurName(repository.git());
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
    Git git = gitFor(repository, folder);
    Set<GitPath> copied = Copier.copy(repository, folder, spec.copy(), notices::add);
    warnOfWhatIsUnseen(repository, folder, copied, notices);
    WorkspaceNotes notes =
        new WorkspaceNotes(
            Files.readString(folder.resolve(".git"), ISO_8859_1), copied, Map.of(), Map.of());
    TreeRecorder recorder = new TreeRecorder(git, folder, scratch, notes, notices::add);
    recorder.begin(new Repository(git, folder, repository.head()).gitPath("index"));
    Snapshot start =
        new Snapshot(git.run("rev-parse", "HEAD^{tree}").text(), Optional.of(repository.head()));
    Site site = new Site(folder.toString(), Optional.of(branch), start);
    return new WorktreeWorkspace(
        repository,
        git,
        site,
        start,
        recorder,
        new GitLink(folder, notes.link(), scratch, notices::add),
        notices);
  }

  static Workspace reopen(Repository repository, Path scratch, Site site, Snapshot latest)
      throws IOException {
    Path folder = Path.of(site.folder());
    String branch = site.branch().orElseThrow();
    if (!Files.isDirectory(folder)) {
      throw new MusterException(
          "the worktree "
              + folder
              + " is gone; the work that was saved is on the branch "
              + branch);
    }
    List<String> notices = new ArrayList<>();
    WorkspaceNotes notes = WorkspaceNotes.read(scratch);
    GitLink link = new GitLink(folder, notes.link(), scratch, notices::add);
    link.restore();
    Git git = gitFor(repository, folder);
    Files.deleteIfExists(repository.gitPath("refs").resolve("heads").resolve(branch + ".lock"));
    Path gitDir = Path.of(git.run("rev-parse", "--absolute-git-dir").text());
    for (String lock : List.of("HEAD.lock", "ORIG_HEAD.lock", "index.lock")) {
      Files.deleteIfExists(gitDir.resolve(lock));
    }
    TreeRecorder recorder = new TreeRecorder(git, folder, scratch, notes, notices::add);
    recorder.resume(latest.state());
    return new WorktreeWorkspace(repository, git, site, latest, recorder, link, notices);
  }

  /**
   * Removes a worktree and a branch that were being made, unless the branch has commits of its own.
   */
  static void discard(Repository repository, Path folder, String branch) {
    Git user = underOurName(repository.git());
    String ref = "refs/heads/" + branch;
    if (!user.attempt("show-ref", "--verify", "--quiet", ref).succeeded()) {
      return;
    }
    if (!user.run("rev-list", "-1", ref, "--not", "HEAD", "--exclude=" + ref, "--glob=refs/*")
        .text()
        .isEmpty()) {
      throw new MusterException(
          "the branch "
              + branch
              + " has commits that the run did not make; rename it, then resume");
    }
    // Twice, since git locks a worktree while it fills it.
    user.attempt("worktree", "remove", "--force", "--force", folder.toString());
    user.run("update-ref", "-d", ref);
  }

  /** Names the git folder outright, since an agent can rewrite the .git file to point anywhere. */
  private static Git gitFor(Repository repository, Path folder) {
    Git git = underOurName(repository.git()).in(folder);
    return git.with("GIT_DIR", git.run("rev-parse", "--absolute-git-dir").text())
        .with("GIT_WORK_TREE", folder.toString());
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
    String head = git.attempt("rev-parse", "HEAD", "--symbolic-full-name", "HEAD").text();
    boolean untouched = head.equals(tip + "\n" + ref);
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
    // From the user's checkout, so that a lock which a killed agent left on the worktree's HEAD is
    // no bar.
    user.run("update-ref", "-m", "muster: save", ref, commit);
    if (!head.endsWith("\n" + ref)) {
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
