package dev.muster.orchestration.workspace.internal;

import static dev.muster.orchestration.workspace.internal.GitCommands.commitOf;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The branch of one of our worktrees. Agents and people may commit to it too, so whatever of theirs
 * a move would drop gets a branch of its own. Every call blocks.
 */
final class WorktreeBranch {
  private final Worktree worktree;
  private final Git user;
  private final Git git;
  private final Path gitDir;
  private final String ref;
  private final ForeignCommits foreign;
  private final Predicate<List<GitPath>> isWork;

  /**
   * @param isWork whether the last tree that was recorded holds all of these files
   */
  WorktreeBranch(
      Worktree worktree,
      Worktree.Handle handle,
      ForeignCommits foreign,
      Predicate<List<GitPath>> isWork) {
    this.worktree = worktree;
    this.user = worktree.user;
    this.git = handle.git();
    this.gitDir = handle.gitDir();
    this.ref = worktree.ref();
    this.foreign = foreign;
    this.isWork = isWork;
  }

  /** Commits a tree, and puts the worktree back on the branch. Empty if there is nothing to do. */
  Optional<Snapshot> save(Snapshot before, String tree, String message) {
    String tip = before.commit().orElseThrow();
    String head = git.position().orElse("");
    boolean offBranch = !head.endsWith(" " + ref);
    boolean untouched = head.equals(tip + " " + ref);
    if (untouched && tree.equals(before.state())) {
      return Optional.empty();
    }
    if (offBranch) {
      worktree.requireNotCheckedOutElsewhere();
    }
    String parent = untouched ? tip : agentsCommit(tip).orElse(tip);
    String parentTree = parent.equals(tip) ? before.state() : GitCommands.treeOf(git, parent);
    String commit =
        tree.equals(parentTree) ? parent : GitCommands.commitTree(git, tree, message, parent);
    if (offBranch) {
      keepCommitsMadeElsewhere(tip);
    } else if (!untouched && parent.equals(tip)) {
      keepRewrittenCommits(tip);
    }
    // From the user's checkout, so that a lock which a killed agent left on the worktree's HEAD is
    // no bar.
    user.run("update-ref", "-m", "muster: save", ref, commit);
    if (offBranch) {
      git.run("symbolic-ref", "HEAD", ref);
    }

    return Optional.of(new Snapshot(tree, Optional.of(commit)));
  }

  /** Moves the branch alone, from the last save to another. */
  void move(Snapshot latest, Snapshot target, String why) {
    if (!isSurelyOnBranch()) {
      worktree.requireNotCheckedOutElsewhere();
    }
    String from = commitOf(latest);
    if (!user.attempt("update-ref", "-m", "muster: " + why, ref, commitOf(target), from)
        .succeeded()) {
      keepPersonsCommits(latest, target);
      user.run("update-ref", "-m", "muster: " + why, ref, commitOf(target));
    }
  }

  /** Keeps a tree that was found in the worktree in place of the last save. */
  void keepChanges(Snapshot latest, String tree) {
    setAside(
        GitCommands.commitTree(
            git, tree, "Keep changes that were made between turns\n", commitOf(latest)),
        "changes");
  }

  /** Keeps what the run's n-th rewind is about to take back. */
  void keepRewound(Snapshot now, Snapshot target, int rewind) {
    String aside = worktree.branch + ".rewound-" + rewind;
    // After a crash it is there already, and holds all but what has changed since.
    Git.Output kept =
        user.attempt("rev-parse", "--verify", "--quiet", "refs/heads/" + aside + "^{tree}");
    if (!kept.succeeded()) {
      user.run("update-ref", "-m", "muster: rewind", "refs/heads/" + aside, commitOf(now), "");
    } else if (!kept.text().equals(now.state()) && !target.state().equals(now.state())) {
      setAside(commitOf(now), "changes");
    }
    worktree.notices.add(
        "the work that the rewind took back from "
            + worktree.branch
            + " is on the branch "
            + aside);
  }

  private boolean isSurelyOnBranch() {
    try {
      return Files.readString(gitDir.resolve("HEAD")).strip().equals("ref: " + ref);
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** An amend may be a person's, made while the run was paused or had no host. */
  private void keepRewrittenCommits(String tip) {
    Git.Output theirs = git.attempt("rev-list", "-1", ref, "--not", tip, "--");
    if (theirs.succeeded() && !theirs.text().isEmpty() && addsOnlyWork(tip, theirs.text())) {
      setAside(theirs.text(), "commits");
    }
  }

  /** While the worktree is off its branch, a person can check that out and commit to it. */
  private void keepCommitsMadeElsewhere(String tip) {
    Git.Output theirs = git.attempt("rev-list", "-1", ref, "--not", tip, "HEAD", "--");
    if (theirs.succeeded() && !theirs.text().isEmpty()) {
      setAside(foreign.madeAcceptable(tip, theirs.text()), "commits");
    }
  }

  /**
   * Commits that the agent made itself are kept if they build on ours and hold nothing that we
   * would leave out. Otherwise their changes go into our commit, so a secret never enters history.
   */
  private Optional<String> agentsCommit(String tip) {
    Git.Output head = git.attempt("rev-parse", "--verify", "--quiet", "HEAD^{commit}");
    if (!head.succeeded() || !GitCommands.isAncestor(git, tip, head.text())) {
      return Optional.empty();
    }
    return Optional.of(head.text()).filter(commit -> addsOnlyWork(tip, commit));
  }

  /** Whether the commits between these two hold nothing that we would leave out. */
  private boolean addsOnlyWork(String tip, String head) {
    List<String> commits = foreign.between(tip, head);
    return isWork.test(foreign.added(commits)) && foreign.areAcceptable(commits);
  }

  /**
   * Those that are on the branch, and in neither the last save nor the one that it is to move to.
   */
  void keepPersonsCommits(Snapshot latest, Snapshot target) {
    Git.Output since =
        user.attempt(
            "log",
            "--no-show-signature",
            "--format=%ce",
            ref,
            "--not",
            commitOf(latest),
            commitOf(target),
            "--");
    if (since.text().lines().anyMatch(committer -> !committer.equals(Git.OUR_EMAIL))) {
      setAside(
          foreign.madeAcceptable(commitOf(latest), user.run("rev-parse", ref).text()), "commits");
    }
  }

  private void setAside(String commit, String what) {
    String aside = worktree.branch + ".kept-" + commit.substring(0, 10);
    user.run("update-ref", "-m", "muster: keep", "refs/heads/" + aside, commit);
    worktree.notices.add(
        what
            + " that the run had not saved were in the way in "
            + worktree.folder
            + "; they are on the branch "
            + aside);
  }
}
