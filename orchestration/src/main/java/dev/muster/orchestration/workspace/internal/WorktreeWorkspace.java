package dev.muster.orchestration.workspace.internal;

import static dev.muster.orchestration.workspace.internal.GitCommands.commitOf;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.MergeAttempt;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.MergeOffer;
import dev.muster.orchestration.workspace.domain.Patch;
import dev.muster.orchestration.workspace.domain.Site;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.domain.WorktreeUpdate;
import dev.muster.orchestration.workspace.spi.CleanWorkspace;
import dev.muster.orchestration.workspace.spi.MergingWorkspace;
import dev.muster.orchestration.workspace.spi.RewindableWorkspace;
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
final class WorktreeWorkspace extends GitWorkspace
    implements MergingWorkspace, RewindableWorkspace {
  private static final Logger LOG = LoggerFactory.getLogger(WorktreeWorkspace.class);
  private static final int MOST_NOT_ON_BRANCH = 50;

  private final Git git;
  private final Path gitDir;
  private final Path ownIndex;
  private final Worktree worktree;
  private final WorktreeBranch branch;
  private final AgentBranchScrubber scrubber;
  private final CommitMerger merger;

  WorktreeWorkspace(
      Worktree worktree,
      Worktree.Handle handle,
      Site site,
      Snapshot latest,
      TreeRecorder recorder) {
    super(site, latest, recorder, worktree.notices);
    this.git = handle.git();
    this.gitDir = handle.gitDir();
    this.ownIndex = gitDir.resolve("index");
    this.worktree = worktree;
    ForeignCommits commits =
        new ForeignCommits(git, recorder.rule(), ForeignCommits.indexIn(worktree.scratch));
    this.branch = new WorktreeBranch(worktree, handle, commits, recorder::holds);
    this.scrubber = new AgentBranchScrubber(handle, commits, notices::add);
    this.merger = new CommitMerger(git);
  }

  @Override
  public boolean needsSetup() {
    return Files.exists(worktree.setupMarker());
  }

  @Override
  public synchronized void writeFiles() {
    worktree.writeFiles();
  }

  @Override
  public synchronized void beforeFirstWork() {
    trustIndexes();
    dependencies().afterSetup();
  }

  /** A look at the files may refresh our index, and the worktree's own is to keep up. */
  @Override
  public synchronized Snapshot save(String message, boolean byMember) {
    Snapshot before = latest;
    boolean same = recorder.hasIndexOf(ownIndex);
    Snapshot saved = super.save(message, byMember);
    if (same && saved.equals(before) && !recorder.hasIndexOf(ownIndex)) {
      recorder.copyIndexTo(ownIndex);
    }
    return saved;
  }

  /** The files were compared with the worktree's own index, which must therefore be ours. */
  @Override
  public synchronized Snapshot saveUnchanged(String message, List<String> ignored) {
    if (!recorder.hasIndexOf(ownIndex) || !recorder.isAt(latest.state())) {
      return save(message, true);
    }
    trustIndexes();
    recorder.foundOnly(ignored.stream().map(GitPath::named).toList());
    return keep(latest.state(), message);
  }

  /** The radar, the check of a turn and the agent's git all start from the worktree's own index. */
  private void trustIndexes() {
    boolean same = recorder.hasIndexOf(ownIndex);
    recorder.trustIndex();
    if (same) {
      recorder.copyIndexTo(ownIndex);
    }
  }

  @Override
  public synchronized void afterSetup() {
    super.afterSetup();
    dependencies().afterSetup();
  }

  private StateLayout state() {
    return new StateLayout(worktree.scratch.resolve("../..").normalize());
  }

  private PatchedDependencies dependencies() {
    return new PatchedDependencies(worktree.folder, worktree.scratch);
  }

  @Override
  List<String> notOnBranch() {
    UnsavedWork unsaved = new UnsavedWork(worktree.folder, state());
    try {
      return Stream.of(
              unsaved.remaining(worktree.user),
              unsaved.submodulesWithOwnCommits(worktree.user),
              dependencies().find(git))
          .flatMap(List::stream)
          .distinct()
          .limit(MOST_NOT_ON_BRANCH)
          .toList();
    } catch (IOException | MusterException e) {
      // It only explains a failure, which the clean checkout finds without it.
      LOG.warn("What is on no branch in {} could not be listed", worktree.folder, e);
      return List.of();
    }
  }

  @Override
  public Optional<CleanWorkspace> cleanWorkspace(RunSpec spec) {
    return CleanClone.isNeeded(spec)
        ? Optional.of(new CleanClone(worktree.repository, worktree.scratch, this::site, spec))
        : Optional.empty();
  }

  @Override
  Snapshot store(String tree, String message) {
    WorktreeLinks.restore(worktree, recorder.notes().link());
    try {
      Files.deleteIfExists(worktree.setupMarker());
    } catch (IOException e) {
      LOG.warn("A resumed run will repeat its setup, since {} stays", worktree.setupMarker(), e);
    }
    Optional<Snapshot> saved = branch.save(latest, tree, message);
    saved.ifPresent(moved -> updateOwnIndex());
    scrubber.removeSecrets(commitOf(saved.orElse(latest)));
    return saved.orElse(latest);
  }

  /** A copy of ours is what a reset would make, without the look at every file. */
  private void updateOwnIndex() {
    boolean midway =
        Stream.of("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "reftable")
            .map(gitDir::resolve)
            .anyMatch(Files::exists);
    if (!midway && recorder.copyIndexTo(ownIndex)) {
      return;
    }
    Git.Output reset = git.attempt("reset", "--quiet");
    if (!reset.succeeded()) {
      LOG.warn(
          "The work is committed, but the worktree's own index is out of date: {}", reset.errors());
    }
  }

  @Override
  public Optional<Patch> patch(Optional<String> base, int limit) {
    PatchReader patches = new PatchReader(git);
    String start = commitOf(site().start());
    return Optional.of(
        masked(patches.of(patches.fork(base, start), start, start, List.of(), limit)));
  }

  /** The files are written once, however many offers there are. */
  @Override
  public synchronized List<MergeAttempt> merge(List<MergeOffer> offers) {
    Snapshot tip = latest;
    List<MergeAttempt> attempts = new ArrayList<>();
    for (MergeOffer offer : offers) {
      // Once another's work has landed, an offer can no longer be simply ahead.
      Optional<Snapshot> ahead =
          tip.equals(latest) ? merger.later(tip, offer.work()) : Optional.empty();
      List<String> conflicts = List.of();
      if (ahead.isPresent()) {
        tip = ahead.get();
      } else {
        CommitMerger.Result merged = merger.merge(tip, offer.work());
        if (merged.clean()) {
          tip =
              merger.join(
                  merged.tree(),
                  tip,
                  offer.work(),
                  merger.message("Merge the work of " + offer.member(), tip, offer.work()));
        } else {
          conflicts = merged.names();
        }
      }
      attempts.add(new MergeAttempt(offer.member(), tip, conflicts));
    }
    moveTo(tip, "merge");
    return attempts;
  }

  /** A conflict is committed with its markers, so that it is a save like any other. */
  @Override
  public synchronized WorktreeUpdate catchUp(Snapshot landed) {
    return takeIn(landed, "Merge the team's work");
  }

  private WorktreeUpdate takeIn(Snapshot landed, String subject) {
    Snapshot own = latest;
    Optional<Snapshot> ahead = merger.later(own, landed);
    if (ahead.isPresent()) {
      return new WorktreeUpdate(moveTo(ahead.get(), "catch up"), Optional.empty());
    }
    CommitMerger.Result merged = merger.merge(own, landed);
    Snapshot joined =
        merger.join(
            merged.tree(),
            own,
            landed,
            merged.clean()
                ? merger.message(subject, own, landed)
                : subject + ", with conflicts still to resolve\n");
    return new WorktreeUpdate(
        moveTo(joined, "catch up"),
        merged.clean()
            ? Optional.empty()
            : Optional.of(new MergeConflict(own, landed, merged.names(), List.of())));
  }

  /** One merge commit takes the place of those since the conflict, so no marker enters history. */
  @Override
  public synchronized WorktreeUpdate settle(MergeConflict conflict, boolean oneSideMeant) {
    return settle(conflict, oneSideMeant, "Merge the team's work");
  }

  private WorktreeUpdate settle(MergeConflict conflict, boolean oneSideMeant, String subject) {
    List<String> problems = merger.problems(conflict, latest.state(), oneSideMeant);
    if (!problems.isEmpty()) {
      return new WorktreeUpdate(
          latest,
          Optional.of(
              new MergeConflict(conflict.own(), conflict.landed(), conflict.files(), problems)));
    }
    Snapshot resolved =
        merger.join(
            latest.state(),
            conflict.own(),
            conflict.landed(),
            subject + ", and resolve its conflicts\n" + merger.reportsSince(conflict, latest));
    return new WorktreeUpdate(moveTo(resolved, "resolve"), Optional.empty());
  }

  @Override
  public synchronized WorktreeUpdate mergeUsersWork(
      RunSpec spec, Optional<MergeConflict> conflict, boolean oneSideMeant) {
    String subject = "Merge the user's work";
    Snapshot theirs = conflict.map(MergeConflict::landed).orElseGet(() -> usersWork(spec));
    WorktreeUpdate update =
        conflict.isPresent()
            ? settle(conflict.get(), oneSideMeant, subject)
            : takeIn(theirs, subject);
    if (update.conflict().isEmpty()) {
      moveStart(theirs);
    }
    return update;
  }

  /** It descends from the run's base, so that git merges against that, as an apply does. */
  private Snapshot usersWork(RunSpec spec) {
    UserRepository user = UserRepository.at(worktree.repository.root());
    WorkspaceSecrets secrets = recorder.rule().secrets();
    secrets.add(WorkspaceSecrets.forWorktreeOf(user, worktree.scratch));
    Snapshot now =
        GitCommands.snapshotOf(
            git, new UsersWork(user, state()).commit(spec, secrets.rule(), notices::add));
    Snapshot base = site().start();
    return GitCommands.isAncestor(git, commitOf(base), commitOf(now))
        ? now
        : merger.join(now.state(), now, base, "Put the user's work in place of the run's start\n");
  }

  @Override
  public void restoreStart(Snapshot start) {
    moveStart(start);
  }

  @Override
  public synchronized void restore(Snapshot snapshot, int rewind) {
    worktree.requireNotCheckedOutElsewhere();
    branch.keepPersonsCommits(latest, snapshot);
    Snapshot now = save("Keep what was there before a rewind\n", true);
    if (!now.equals(snapshot)) {

      branch.keepRewound(now, snapshot, rewind);
      recorder.rememberIgnored();

      moveTo(snapshot, "rewind");
    }
  }

  /**
   * Moves the branch and the files. Whatever of a person's is in the way gets a branch of its own.
   */
  private Snapshot moveTo(Snapshot target, String why) {
    if (target.equals(latest)) {
      return target;
    }

    branch.move(latest, target, why);
    if (!recorder.checkOut(target.state())) {
      String found = recorder.record(true);
      if (!found.equals(latest.state()) && !found.equals(target.state())) {
        branch.keepChanges(latest, found);
      }
      recorder.overwrite(target.state());
    }
    updateOwnIndex();
    latest = target;
    return target;
  }
}
