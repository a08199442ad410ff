package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.ListedWorktree;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The branch of one of our worktrees. Agents and people may commit to it too, so whatever of theirs
 * a move would drop gets a branch of its own. Every call blocks.
 */
final class Branch {
  private final Git user;
  private final Git git;
  private final Path gitDir;
  private final Path folder;
  private final String name;
  private final String ref;
  private final OthersCommits others;
  private final Predicate<List<GitPath>> isWork;
  private final Consumer<String> notices;

  /**
   * @param isWork whether the last tree that was recorded holds all of these files
   */
  Branch(
      Repository repository,
      Worktrees.Checkout checkout,
      OthersCommits others,
      Predicate<List<GitPath>> isWork,
      Consumer<String> notices) {
    this.user = repository.git().underOurName();
    this.git = checkout.git();
    this.gitDir = checkout.gitDir();
    this.folder = checkout.slot().folder();
    this.name = checkout.slot().branch();
    this.ref = checkout.slot().ref();
    this.others = others;
    this.isWork = isWork;
    this.notices = notices;
  }

  /** Commits a tree, and puts the worktree back on the branch. Empty if there is nothing to do. */
  Optional<Snapshot> save(Snapshot before, String tree, String message) {
    String tip = before.commit().orElseThrow();
    String head = git.attempt("rev-parse", "HEAD", "--symbolic-full-name", "HEAD").text();
    boolean strayed = !head.endsWith("\n" + ref);
    boolean untouched = head.equals(tip + "\n" + ref);
    if (untouched && tree.equals(before.state())) {
      return Optional.empty();
    }
    if (strayed) {
      requireNobodyElse();
    }
    String parent = untouched ? tip : agentsCommit(tip).orElse(tip);
    String parentTree =
        parent.equals(tip) ? before.state() : git.run("rev-parse", parent + "^{tree}").text();
    String commit = tree.equals(parentTree) ? parent : commit(tree, parent, message);
    if (strayed) {
      keepCommitsMadeElsewhere(tip);
    } else if (!untouched && parent.equals(tip)) {
      keepRewrittenCommits(tip);
    }
    // From the user's checkout, so that a lock which a killed agent left on the worktree's HEAD is
    // no bar.
    user.run("update-ref", "-m", "muster: save", ref, commit);
    if (strayed) {
      git.run("symbolic-ref", "HEAD", ref);
    }

    return Optional.of(new Snapshot(tree, Optional.of(commit)));
  }

  /** Moves the branch alone, from the last save to another. */
  void move(Snapshot latest, Snapshot target, String why) {
    if (!isSurelyOnBranch()) {
      requireNobodyElse();
    }
    String from = Merges.commit(latest);
    if (!user.attempt("update-ref", "-m", "muster: " + why, ref, Merges.commit(target), from)
        .succeeded()) {
      keepPersonsCommits(latest, target);
      user.run("update-ref", "-m", "muster: " + why, ref, Merges.commit(target));
    }
  }

  /** Keeps a tree that was found in the worktree in place of the last save. */
  void keepChanges(Snapshot latest, String tree) {
    setAside(
        commit(tree, Merges.commit(latest), "Keep changes that were made between turns\n"),
        "changes");
  }

  /** Keeps what the run's n-th rewind is about to take back. */
  void keepRewound(Snapshot now, Snapshot target, int rewind) {
    String aside = name + ".rewound-" + rewind;
    // After a crash it is there already, and holds all but what has changed since.
    Git.Output kept =
        user.attempt("rev-parse", "--verify", "--quiet", "refs/heads/" + aside + "^{tree}");
    if (!kept.succeeded()) {
      user.run("update-ref", "-m", "muster: rewind", "refs/heads/" + aside, Merges.commit(now), "");
    } else if (!kept.text().equals(now.state()) && !target.state().equals(now.state())) {
      setAside(Merges.commit(now), "changes");
    }
    notices.accept(
        "the work that the rewind took back from " + name + " is on the branch " + aside);
  }

  /** Moving a branch under a checkout would leave that one's files looking like a change. */
  void requireNobodyElse() {
    for (ListedWorktree other : ListedWorktree.all(user)) {
      if (other.ref().equals(Optional.of(ref)) && !other.folder().equals(folder)) {
        throw new MusterException(
            "the branch "
                + name
                + " is checked out in "
                + other.folder()
                + ", so it is not moved; switch to another branch there");
      }
    }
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
      setAside(others.madeFit(tip, theirs.text()), "commits");
    }
  }

  private String commit(String tree, String parent, String message) {
    return git.feed(message.getBytes(UTF_8), "commit-tree", "--no-gpg-sign", "-p", parent, tree)
        .text();
  }

  /**
   * Commits that the agent made itself are kept if they build on ours and hold nothing that we
   * would leave out. Otherwise their changes go into our commit, so a secret never enters history.
   */
  private Optional<String> agentsCommit(String tip) {
    Git.Output head = git.attempt("rev-parse", "--verify", "--quiet", "HEAD^{commit}");
    if (!head.succeeded()
        || !git.attempt("merge-base", "--is-ancestor", tip, head.text()).succeeded()) {
      return Optional.empty();
    }
    return Optional.of(head.text()).filter(commit -> addsOnlyWork(tip, commit));
  }

  /** Whether the commits between these two hold nothing that we would leave out. */
  private boolean addsOnlyWork(String tip, String head) {
    List<String> commits = others.between(tip, head);
    return isWork.test(others.added(commits)) && others.areFit(commits);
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
            Merges.commit(latest),
            Merges.commit(target),
            "--");
    if (since.text().lines().anyMatch(committer -> !committer.equals(Git.OUR_EMAIL))) {
      setAside(others.madeFit(Merges.commit(latest), user.run("rev-parse", ref).text()), "commits");
    }
  }

  private void setAside(String commit, String what) {
    String aside = name + ".kept-" + commit.substring(0, 10);
    user.run("update-ref", "-m", "muster: keep", "refs/heads/" + aside, commit);
    notices.accept(
        what
            + " that the run had not saved were in the way in "
            + folder
            + "; they are on the branch "
            + aside);
  }
}
