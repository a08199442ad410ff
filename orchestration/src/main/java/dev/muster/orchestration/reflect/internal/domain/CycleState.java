package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.reply.internal.domain.PlanReader;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.GateEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationStarted;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the cycle knows: a fold over the run's events, which decides nothing.
 *
 * @param earlier the iterations before the current one, from 0, which is all before the first plan
 * @param followUp the user's latest, if any
 * @param firstIteration that follow-up's first, or else 1; nothing before it helps to complete
 */
public record CycleState(
    RunSpec spec,
    boolean requiresProof,
    List<Iteration> earlier,
    Iteration current,
    PendingTurns pending,
    Approval approval,
    StallDetector stalls,
    MemberWorktrees worktrees,
    UserMessages messages,
    Optional<RunEvent.FollowUpRequested> followUp,
    int firstIteration) {
  public static CycleState of(RunSpec spec) {
    return new CycleState(
        spec,
        spec.requiresProof(),
        List.of(),
        new Iteration(0, List.of()),
        PendingTurns.NONE,
        Approval.NONE,
        StallDetector.NONE,
        MemberWorktrees.forMembers(spec.isolated()),
        UserMessages.NONE,
        Optional.empty(),
        1);
  }

  public CycleState apply(RunEvent event) {
    // A timer's ticks would only fill the iteration.
    if ((event instanceof GateEnded e && saysNothing(e)) || event instanceof RunEvent.TimeSpent) {
      return this;
    }
    if (pending.isRepeat(event, requiresProof)) {
      return new CycleState(
          spec,
          requiresProof,
          earlier,
          current,
          pending.apply(event, requiresProof),
          approval,
          stalls,
          worktrees,
          messages,
          followUp,
          firstIteration);
    }
    if (event instanceof RunEvent.FollowUpRequested e) {
      return new CycleState(
          spec,
          requiresProof,
          earlier,
          currentAfter(event),
          PendingTurns.NONE,
          Approval.NONE,
          StallDetector.NONE,
          worktrees,
          messages.forFollowUp(),
          Optional.of(e),
          current.number() + 1);
    }
    return new CycleState(
        spec,
        requiresProof || event instanceof RunEvent.ProofRequired,
        event instanceof IterationStarted ? Immutable.plus(earlier, current) : earlier,
        currentAfter(event),
        pending.apply(event, requiresProof),
        approval.apply(event, team()),
        stalls.apply(event, current),
        worktrees.apply(event),
        messages.apply(event, pending.stopping()),
        followUp,
        firstIteration);
  }

  /** A check that met a usage limit is made again. One that the run's end cut short is not. */
  private boolean saysNothing(GateEnded check) {
    return check.usageLimit().isPresent()
        || (!check.result().passed()
            && current
                .since(RunEvent.FollowUpRequested.class::isInstance)
                .last(RunEvent.RunStopping.class)
                .isPresent());
  }

  private Iteration currentAfter(RunEvent event) {
    if (event instanceof IterationStarted e) {
      return new Iteration(e.iteration(), List.of());
    }
    return event instanceof RunEvent.ProofRequired
        ? current.reopened()
        : new Iteration(current.number(), Immutable.plus(current.events(), event));
  }

  /** One that never had a plan adds nothing, and must not hide what the one before it found. */
  public Optional<Iteration> lastPlanned() {
    return newestFirst().skip(1).filter(iteration -> iteration.plan().isPresent()).findFirst();
  }

  public Optional<Iteration> previous() {
    return sinceFollowUp().skip(1).findFirst();
  }

  /** What each gate said before any work. */
  List<GateEnded> baseline() {
    return new CheckRound(this, beforeWork()).inWorkspace();
  }

  /** The checks of the work as it stands in this iteration. */
  public CheckRound checks() {
    return new CheckRound(this, current);
  }

  /** Those of the latest earlier iteration that ran any; at first, those before any work. */
  Optional<CheckRound> lastChecks() {
    return newestFirst()
        .skip(1)
        .map(iteration -> new CheckRound(this, iteration))
        .filter(round -> !round.isEmpty())
        .findFirst();
  }

  /** The latest checks, unless the code has changed since. */
  public Optional<CheckRound> standingChecks() {
    for (Iteration iteration : newestFirst().toList()) {
      CheckRound round = new CheckRound(this, iteration);
      if (iteration.number() > 0 && !round.isEmpty()) {
        return Optional.of(round);
      }
      if (iteration.events().stream().anyMatch(CheckRound::changesCode)) {
        break;
      }
    }
    return Optional.empty();
  }

  /** Whether an earlier iteration ended on edits that only the user can allow. */
  public boolean wasToldOfEdits() {
    return sinceFollowUp()
        .skip(1)
        .flatMap(iteration -> iteration.last(RunEvent.EvidenceGathered.class).stream())
        .anyMatch(gathered -> CheckRound.needsUser(gathered.evidence()));
  }

  /** Whether the user has changed files, so that an edit to a check may not be the team's. */
  public boolean userChangedFiles() {
    return events()
        .anyMatch(
            event ->
                event instanceof RunEvent.WorkSaved e && e.changed() && e.byUser().orElse(false));
  }

  /**
   * For each file whose edits the user has allowed, the commit that holds them. A merge of the
   * user's work ends that, since the commit may lack what they have changed in the file.
   */
  public Map<String, String> allowedEdits() {
    Map<String, String> allowed = new TreeMap<>();
    for (RunEvent event : events().toList()) {
      if (event instanceof RunEvent.UserAnswered e) {
        allowed.putAll(e.allowed());
      } else if (event instanceof RunEvent.UsersWorkMerged) {
        allowed.clear();
      }
    }
    return Collections.unmodifiableMap(allowed);
  }

  boolean allowsAllEdits() {
    return spec.allowsTestChanges()
        || all(RunEvent.UserAnswered.class).anyMatch(RunEvent.UserAnswered::allowsAll);
  }

  /** The last iteration that may begin. Each answer in words may take more work, and adds one. */
  public int iterationLimit() {
    long answers =
        sinceFollowUp()
            .flatMap(iteration -> iteration.all(RunEvent.UserAnswered.class))
            .filter(answer -> !answer.text().isBlank())
            .count();
    int allowed =
        followUp.map(RunEvent.FollowUpRequested::maxIterations).orElse(spec.maxIterations());
    return (int) Math.min(RunSpec.NO_LIMIT, answers + allowed + firstIteration - 1);
  }

  /** Whether there has been a follow-up, and the code is as it was when that was asked for. */
  public boolean followUpChangedNothing() {
    return followUp.isPresent()
        && sinceFollowUp().flatMap(one -> one.events().stream()).noneMatch(CheckRound::changesCode);
  }

  /** The commit that the run's change builds on. */
  Optional<String> baseCommit() {
    return lastMerge(events())
        .map(RunEvent.UsersWorkMerged::base)
        .or(
            () ->
                beforeWork().last(RunEvent.WorkspaceReady.class).map(ready -> ready.site().start()))
        .flatMap(Snapshot::commit);
  }

  /** What is still to be resolved of merging the user's checkout. */
  public Optional<MergeConflict> conflictWithUser() {
    return lastMerge(events()).flatMap(RunEvent.UsersWorkMerged::conflict);
  }

  /** Whether this iteration has finished a merge of its own, besides any that was left to it. */
  public boolean hasMergedUsersWork() {
    boolean leftOpen =
        lastMerge(earlier.stream().flatMap(iteration -> iteration.events().stream()))
            .flatMap(RunEvent.UsersWorkMerged::conflict)
            .isPresent();
    return current.all(RunEvent.UsersWorkMerged.class).filter(e -> e.conflict().isEmpty()).count()
        > (leftOpen ? 1 : 0);
  }

  private static Optional<RunEvent.UsersWorkMerged> lastMerge(Stream<RunEvent> events) {
    return new Iteration(0, events.toList()).last(RunEvent.UsersWorkMerged.class);
  }

  /** The workers whose edits are kept, from the one that changed files last. */
  public List<String> authors() {
    List<String> saves =
        all(RunEvent.WorkSaved.class)
            .filter(RunEvent.WorkSaved::changed)
            .flatMap(saved -> saved.member().stream())
            .toList();
    return team().workers().stream()
        .filter(worker -> spec.keepsEdits(worker) && !worker.isReviewer())
        .map(Member::name)
        .sorted(Comparator.comparingInt(worker -> -saves.lastIndexOf(worker)))
        .toList();
  }

  private <E extends RunEvent> Stream<E> all(Class<E> kind) {
    return events().filter(kind::isInstance).map(kind::cast);
  }

  /** Of every iteration, oldest first. */
  private Stream<RunEvent> events() {
    return Stream.concat(earlier.stream(), Stream.of(current))
        .flatMap(iteration -> iteration.events().stream());
  }

  /** The save that the approver last reviewed, if the diff since that can be read. */
  public Optional<Snapshot> lastReviewed() {
    Optional<RunEvent.WorkInspected> inspected = Optional.empty();
    Optional<RunEvent.WorkInspected> reviewed = Optional.empty();
    for (RunEvent event : events().toList()) {
      if (event instanceof RunEvent.WorkInspected e) {
        inspected = Optional.of(e);
      } else if (event instanceof RunEvent.MemberTurnEnded e
          && isFinalApprover(e.turn().member())
          && e.turn().purpose() == Purpose.WORK
          && TurnReader.completed(e.turn())) {
        reviewed = inspected;
      } else if (event instanceof RunEvent.UsersWorkMerged) {
        // The diff since then would show the user's changes as the team's.
        reviewed = Optional.empty();
      }
    }
    return reviewed
        .filter(seen -> seen.inspection().canCheckOut())
        .map(RunEvent.WorkInspected::snapshot);
  }

  /** Whether the approver approved in that iteration. */
  public boolean approvedIn(Iteration iteration) {
    return team()
        .approver()
        .flatMap(name -> iteration.verdictTurn(name, Purpose.WORK))
        .filter(turn -> TurnReader.saysYes(turn, requiresProof))
        .isPresent();
  }

  /** Whether the approver approved, and somebody has changed the code since. */
  public boolean approvalIsOutdated() {
    return approval.isGiven(requiresProof) && changedSinceReview();
  }

  /** Whether somebody else has changed the code since the approver was last shown it. */
  public boolean changedSinceReview() {
    return approval.changedSinceBy().isPresent();
  }

  /** Whether a worker has a task in this iteration, and has yet to have its turn on it. */
  public boolean isDue(String worker) {
    return current.turns(worker, Purpose.WORK).isEmpty()
        && (!hasPlanner() || current.task(worker).isPresent());
  }

  /**
   * Whether so little came of the workers' turns that neither checks nor an approver can matter.
   */
  public boolean workHasFailed() {
    if (isReflecting() && finalApprover().isEmpty()) {
      return false;
    }
    List<MemberTurn> work =
        Immutable.without(current.lastWorkTurns(), turn -> isFinalApprover(turn.member()));
    List<MemberTurn> failed =
        Immutable.without(
            work, turn -> TurnReader.completed(turn) || current.wasStopped(turn.member()));
    return (!failed.isEmpty() && (failed.size() == work.size() || !hasPlanner()))
        || (!isReflecting() && !worktrees.where(MemberWorktrees.Status::unmerged).isEmpty());
  }

  /** Whether a turn speaks of the checked work, and does none itself. */
  public boolean followsChecks(MemberTurn turn) {
    return requiresProof
        && switch (turn.purpose()) {
          case JUDGE, SUMMARY, VERDICT -> true;
          case WORK -> isFinalApprover(turn.member());
          default -> false;
        };
  }

  /** What was said of a gate when it proved flaky on this very content, if it ever did. */
  Optional<CheckEvidence> flakyOn(String content, int gate) {
    String inspected = "";
    for (RunEvent event : events().toList()) {
      if (event instanceof RunEvent.WorkInspected e) {
        inspected = e.snapshot().state();
      } else if (event instanceof RunEvent.EvidenceGathered e && inspected.equals(content)) {
        CheckEvidence check = e.evidence().checks().get(gate);
        if (check.status() == CheckEvidence.Status.FLAKY) {
          return Optional.of(check);
        }
      }
    }
    return Optional.empty();
  }

  /** What a team of reviewers is to review, once that has been read. */
  public Optional<RunEvent.ChangeFound> change() {
    return beforeWork().last(RunEvent.ChangeFound.class);
  }

  /** How many of the latest iterations that have ended did so in this way. */
  public long inARow(Predicate<IterationEnded> test) {
    return sinceFollowUp().flatMap(iteration -> iteration.end().stream()).takeWhile(test).count();
  }

  /** A worker's last turn on its task in each iteration, the latest first. */
  public Stream<MemberTurn> workTurns(String worker) {
    return sinceFollowUp()
        .flatMap(iteration -> Immutable.last(iteration.turns(worker, Purpose.WORK), 1).stream());
  }

  private Iteration beforeWork() {
    return earlier.isEmpty() ? current : earlier.get(0);
  }

  /** From the newest, back to the {@link #firstIteration}. */
  Stream<Iteration> sinceFollowUp() {
    return newestFirst().limit(current.number() - firstIteration + 1L);
  }

  Stream<Iteration> newestFirst() {
    return IntStream.rangeClosed(0, earlier.size())
        .mapToObj(back -> back == 0 ? current : earlier.get(earlier.size() - back));
  }

  Team team() {
    return spec.team();
  }

  public List<String> workers() {
    return team().workers().stream().map(Member::name).toList();
  }

  public Member judge() {
    return team().evaluator().orElse(team().orchestrator());
  }

  public boolean isApprover(String member) {
    return team().approver().equals(Optional.of(member));
  }

  /** The approver, if it waits until the others' work has passed the checks. */
  public Optional<String> finalApprover() {
    return spec.approverOfOthers().filter(any -> requiresProof);
  }

  public boolean isFinalApprover(String member) {
    return finalApprover().equals(Optional.of(member));
  }

  /** Whether the orchestrator's reply is the answer itself, and no attempt at a plan. */
  public boolean orchestratorAnswered() {
    List<Plan> plans = current.plans();
    if (!orchestratorMayAnswer() || plans.isEmpty()) {
      return false;
    }
    MemberTurn turn = current.turns(Purpose.PLAN).get(plans.size() - 1);
    return plans.get(plans.size() - 1).problems().equals(List.of(PlanReader.NO_ATTEMPT))
        && TurnReader.completed(turn)
        && !turn.text().isBlank();
  }

  public boolean isReflecting() {
    return team().mode() == Team.Mode.REFLECT;
  }

  public boolean hasPlanner() {
    return isReflecting() || team().mode() == Team.Mode.ORCHESTRATOR;
  }

  /** In a team of reviewers, the orchestrator's own opinion would pass for their review. */
  public boolean orchestratorMayAnswer() {
    return team().mode() == Team.Mode.ORCHESTRATOR && !team().onlyReviews();
  }
}
