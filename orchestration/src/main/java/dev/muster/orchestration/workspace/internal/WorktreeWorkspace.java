package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A worktree of our own, on a branch that gets a commit for each turn that changed something. */
final class WorktreeWorkspace extends RecordedWorkspace {
  static final String EMAIL = "muster@localhost";

  private static final Logger LOG = LoggerFactory.getLogger(WorktreeWorkspace.class);

  private final Git user;
  private final Git git;
  private final Path gitDir;
  private final Path setupOwed;
  private final String branch;
  private final String ref;
  private final TreeRecorder recorder;
  private final GitLink link;
  private final Merges merges;
  private final List<String> notices;

  private WorktreeWorkspace(
      Repository repository,
      Git git,
      Path setupOwed,
      Site site,
      Snapshot latest,
      TreeRecorder recorder,
      GitLink link,
      List<String> notices) {
    super(site, latest, recorder, notices);
    this.link = link;
    this.setupOwed = setupOwed;
    this.user = Worktrees.underOurName(repository.git());
    this.git = git;
    this.gitDir = Path.of(git.run("rev-parse", "--absolute-git-dir").text());
    this.branch = site.branch().orElseThrow();
    this.ref = "refs/heads/" + branch;
    this.recorder = recorder;
    this.merges = new Merges(git);
    this.notices = notices;
  }

  /** To be followed by {@link #begin} or {@link #resume}. */
  static WorktreeWorkspace of(
      Repository repository,
      Git git,
      Worktrees.Slot slot,
      Site site,
      Snapshot latest,
      WorkspaceNotes notes,
      List<String> notices) {
    return new WorktreeWorkspace(
        repository,
        git,
        slot.setupOwed(),
        site,
        latest,
        new TreeRecorder(git, slot.folder(), slot.scratch(), notes, notices::add),
        new GitLink(slot.folder(), notes.link(), slot.scratch(), notices::add),
        notices);
  }

  void begin() throws IOException {
    recorder.begin(gitDir.resolve("index"));
  }

  void resume() throws IOException {
    requireNobodyElseOnBranch();
    for (String lock : List.of("HEAD.lock", "ORIG_HEAD.lock", "index.lock")) {
      Files.deleteIfExists(gitDir.resolve(lock));
    }
    recorder.resume(latest().state());
  }

  @Override
  Snapshot keep(Snapshot before, String tree, String message) {
    link.restore();
    try {
      Files.deleteIfExists(setupOwed);
    } catch (IOException e) {
      LOG.warn("A resumed run will repeat its setup, since {} stays", setupOwed, e);
    }
    String tip = before.commit().orElseThrow();
    String head = git.attempt("rev-parse", "HEAD", "--symbolic-full-name", "HEAD").text();
    boolean untouched = head.equals(tip + "\n" + ref);
    if (untouched && tree.equals(before.state())) {
      return before;
    }
    if (!head.endsWith("\n" + ref)) {
      requireNobodyElseOnBranch();
    }
    String parent = untouched ? tip : agentsCommit(tip).orElse(tip);
    String parentTree =
        parent.equals(tip) ? before.state() : git.run("rev-parse", parent + "^{tree}").text();
    String commit = tree.equals(parentTree) ? parent : commit(tree, parent, message);
    if (!head.endsWith("\n" + ref)) {
      keepCommitsMadeElsewhere(tip);
    } else if (!untouched && parent.equals(tip)) {
      keepRewrittenCommits(tip);
    }
    // From the user's checkout, so that a lock which a killed agent left on the worktree's HEAD is
    // no bar.
    user.run("update-ref", "-m", "muster: save", ref, commit);
    if (!head.endsWith("\n" + ref)) {
      git.run("symbolic-ref", "HEAD", ref);
    }
    updateOwnIndex();
    return new Snapshot(tree, Optional.of(commit));
  }

  /** Moving a branch under a checkout would leave that one's files looking like a change. */
  private void requireNobodyElseOnBranch() {
    String folder = "";
    for (GitPath field : user.run("worktree", "list", "--porcelain", "-z").paths()) {
      String line = field.toString();
      if (line.startsWith("worktree ")) {
        folder = line.substring("worktree ".length());
      } else if (line.equals("branch " + ref)
          && !Path.of(folder).equals(Path.of(site().folder()))) {
        throw new MusterException(
            "the branch "
                + branch
                + " is checked out in "
                + folder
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
      setAside(theirs.text(), "commits");
    }
  }

  private String commit(String tree, String parent, String message) {
    return git.feed(message.getBytes(UTF_8), "commit-tree", "--no-gpg-sign", "-p", parent, tree)
        .text();
  }

  /** A copy of ours is what a reset would make, without the look at every file. */
  private void updateOwnIndex() {
    boolean midway =
        Stream.of("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "reftable")
            .map(gitDir::resolve)
            .anyMatch(Files::exists);
    if (!midway && recorder.copyIndexTo(gitDir.resolve("index"))) {
      return;
    }
    Git.Output reset = git.attempt("reset", "--quiet");
    if (!reset.succeeded()) {
      LOG.warn(
          "The work is committed, but the worktree's own index is out of date: {}", reset.errors());
    }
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
    return Optional.of(head.text()).filter(commit -> addsOnlyWork(tip, commit));
  }

  /** Whether the commits between these two add no file that we would leave out. */
  private boolean addsOnlyWork(String tip, String head) {
    String commits = git.run("rev-list", tip + ".." + head).text() + "\n";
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
    return recorder.holds(added);
  }

  @Override
  public Optional<Patch> patch(Optional<String> base, int limit) {
    Snapshot start = site().start();
    return Optional.of(new Patches(git).of(base, Merges.commit(start), start.state(), limit));
  }

  /** The files are written once, however many offers there are. */
  @Override
  public synchronized List<MergeAttempt> merge(List<MergeOffer> offers) {
    Snapshot tip = latest();
    List<MergeAttempt> landings = new ArrayList<>();
    for (MergeOffer offer : offers) {
      // Once another's work has landed, an offer can no longer be simply ahead.
      Optional<Snapshot> ahead =
          tip.equals(latest()) ? merges.later(tip, offer.work()) : Optional.empty();
      List<String> conflicts = List.of();
      if (ahead.isPresent()) {
        tip = ahead.get();
      } else {
        Merges.Result merged = merges.merge(tip, offer.work());
        if (merged.clean()) {
          tip =
              merges.join(
                  merged.tree(), tip, offer.work(), "Merge the work of " + offer.member() + "\n");
        } else {
          conflicts = merged.names();
        }
      }
      landings.add(new MergeAttempt(offer.member(), tip, conflicts));
    }
    moveTo(tip, "merge");
    return landings;
  }

  /** A conflict is committed with its markers, so that it is a save like any other. */
  @Override
  public synchronized WorktreeUpdate catchUp(Snapshot landed) {
    Snapshot own = latest();
    Optional<Snapshot> ahead = merges.later(own, landed);
    if (ahead.isPresent()) {
      return new WorktreeUpdate(moveTo(ahead.get(), "catch up"), Optional.empty());
    }
    Merges.Result merged = merges.merge(own, landed);
    Snapshot joined =
        merges.join(
            merged.tree(),
            own,
            landed,
            merged.clean()
                ? "Merge the team's work\n"
                : "Merge the team's work, with conflicts still to resolve\n");
    return new WorktreeUpdate(
        moveTo(joined, "catch up"),
        merged.clean()
            ? Optional.empty()
            : Optional.of(new MergeConflict(own, landed, merged.names(), List.of())));
  }

  /** One merge commit takes the place of those since the conflict, so no marker enters history. */
  @Override
  public synchronized WorktreeUpdate settle(MergeConflict conflict, boolean oneSideMeant) {
    List<String> faults = merges.faults(conflict, latest().state(), oneSideMeant);
    if (!faults.isEmpty()) {
      return new WorktreeUpdate(
          latest(),
          Optional.of(
              new MergeConflict(conflict.own(), conflict.landed(), conflict.files(), faults)));
    }
    Snapshot resolved =
        merges.join(
            latest().state(),
            conflict.own(),
            conflict.landed(),
            "Merge the team's work, and resolve its conflicts\n");
    return new WorktreeUpdate(moveTo(resolved, "resolve"), Optional.empty());
  }

  @Override
  public synchronized void restore(Snapshot snapshot, int rewind) {
    requireNobodyElseOnBranch();
    keepPersonsCommits(snapshot);
    Snapshot now = save("Keep what was there before a rewind\n", true);
    if (!now.equals(snapshot)) {
      String aside = branch + ".rewound-" + rewind;
      // After a crash it is there already, and holds all but what has changed since.
      Git.Output kept =
          user.attempt("rev-parse", "--verify", "--quiet", "refs/heads/" + aside + "^{tree}");
      if (!kept.succeeded()) {
        user.run(
            "update-ref", "-m", "muster: rewind", "refs/heads/" + aside, Merges.commit(now), "");
      } else if (!kept.text().equals(now.state()) && !snapshot.state().equals(now.state())) {
        setAside(Merges.commit(now), "changes");
      }
      recorder.rememberIgnored();
      notices.add(
          "the work that the rewind took back from " + branch + " is on the branch " + aside);
      moveTo(snapshot, "rewind");
    }
  }

  /**
   * Moves the branch and the files. Whatever of a person's is in the way gets a branch of its own.
   */
  private Snapshot moveTo(Snapshot target, String why) {
    if (target.equals(latest())) {
      return target;
    }
    if (!isSurelyOnBranch()) {
      requireNobodyElseOnBranch();
    }
    String from = Merges.commit(latest());
    if (!user.attempt("update-ref", "-m", "muster: " + why, ref, Merges.commit(target), from)
        .succeeded()) {
      keepPersonsCommits(target);
      user.run("update-ref", "-m", "muster: " + why, ref, Merges.commit(target));
    }
    if (!recorder.checkOut(target.state())) {
      String found = recorder.record(true);
      if (!found.equals(latest().state()) && !found.equals(target.state())) {
        setAside(commit(found, from, "Keep changes that were made between turns\n"), "changes");
      }
      recorder.overwrite(target.state());
    }
    updateOwnIndex();
    moved(target);
    return target;
  }

  /**
   * Those that are on the branch, and in neither the last save nor the one that it is to move to.
   */
  private void keepPersonsCommits(Snapshot target) {
    Git.Output since =
        user.attempt(
            "log",
            "--no-show-signature",
            "--format=%ce",
            ref,
            "--not",
            Merges.commit(latest()),
            Merges.commit(target),
            "--");
    if (since.text().lines().anyMatch(committer -> !committer.equals(EMAIL))) {
      setAside(user.run("rev-parse", ref).text(), "commits");
    }
  }

  private void setAside(String commit, String what) {
    String aside = branch + ".kept-" + commit.substring(0, 10);
    user.run("update-ref", "-m", "muster: keep", "refs/heads/" + aside, commit);
    notices.add(
        what
            + " that the run had not saved were in the way in "
            + site().folder()
            + "; they are on the branch "
            + aside);
  }
}
