package dev.muster.orchestration.workspace.internal;

import dev.muster.core.git.internal.Git;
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
final class WorktreeWorkspace extends RecordedWorkspace implements OwnWorktree {

  private static final Logger LOG = LoggerFactory.getLogger(WorktreeWorkspace.class);

  private final Git git;
  private final Path gitDir;
  private final Path setupOwed;
  private final Branch branch;
  private final AgentsBranches agentsBranches;
  private final TreeRecorder recorder;
  private final GitLink link;
  private final Merges merges;

  private WorktreeWorkspace(
      Repository repository,
      Worktrees.Checkout checkout,
      Site site,
      Snapshot latest,
      TreeRecorder recorder,
      GitLink link,
      List<String> notices) {
    super(site, latest, recorder, notices);
    this.git = checkout.git();
    this.gitDir = checkout.gitDir();
    this.setupOwed = checkout.slot().setupOwed();
    OthersCommits commits =
        new OthersCommits(git, recorder.rule(), checkout.slot().scratch().resolve("kept-index"));
    this.branch = new Branch(repository, checkout, commits, recorder::holds, notices::add);
    this.agentsBranches = new AgentsBranches(checkout, commits, notices::add);
    this.recorder = recorder;
    this.link = link;
    this.merges = new Merges(git);
  }

  /** To be followed by {@link #begin} or {@link #resume}. */
  static WorktreeWorkspace of(
      Repository repository,
      Worktrees.Checkout checkout,
      Site site,
      Snapshot latest,
      WorkspaceNotes notes,
      WorkspaceSecrets secrets,
      List<String> notices) {
    Worktrees.Slot slot = checkout.slot();
    return new WorktreeWorkspace(
        repository,
        checkout,
        site,
        latest,
        new TreeRecorder(
            checkout.git(), slot.folder(), slot.scratch(), notes, secrets, notices::add),
        new GitLink(slot.folder(), notes.link(), slot.scratch(), notices::add),
        notices);
  }

  void begin() throws IOException {
    recorder.begin(gitDir.resolve("index"));
  }

  /**
   * For a worktree that was made from its branch, which may have commits that no save has judged.
   */
  void judgeWhatIsUnsaved() {
    recorder.startFrom(latest().state());
  }

  @Override
  public String startCommit() {
    return Merges.commit(site().start());
  }

  void resume() throws IOException {
    branch.requireNobodyElse();
    for (String lock : List.of("HEAD.lock", "ORIG_HEAD.lock", "index.lock")) {
      Files.deleteIfExists(gitDir.resolve(lock));
    }
    recorder.resume(latest().state());
  }

  @Override
  public boolean owesSetup() {
    return Files.exists(setupOwed);
  }

  @Override
  public synchronized void vouch() {
    recorder.vouch();
  }

  @Override
  Snapshot keep(Snapshot before, String tree, String message) {
    link.restore();
    try {
      Files.deleteIfExists(setupOwed);
    } catch (IOException e) {
      LOG.warn("A resumed run will repeat its setup, since {} stays", setupOwed, e);
    }
    Optional<Snapshot> saved = branch.save(before, tree, message);
    saved.ifPresent(moved -> updateOwnIndex());
    agentsBranches.removeSecrets(Merges.commit(saved.orElse(before)));
    return saved.orElse(before);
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

  @Override
  public Optional<Patch> patch(Optional<String> base, int limit) {
    Snapshot start = site().start();
    return Optional.of(
        masked(new Patches(git).of(base, Merges.commit(start), start.state(), limit)));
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
    branch.requireNobodyElse();
    branch.keepPersonsCommits(latest(), snapshot);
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
    if (target.equals(latest())) {
      return target;
    }

    branch.move(latest(), target, why);
    if (!recorder.checkOut(target.state())) {
      String found = recorder.record(true);
      if (!found.equals(latest().state()) && !found.equals(target.state())) {
        branch.keepChanges(latest(), found);
      }
      recorder.overwrite(target.state());
    }
    updateOwnIndex();
    moved(target);
    return target;
  }
}
