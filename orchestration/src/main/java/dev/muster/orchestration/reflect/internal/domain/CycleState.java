package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.GateEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationStarted;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What the cycle knows: a fold over the run's events, which decides nothing.
 *
 * @param earlier the iterations before the current one, from 0, which is all before the first plan
 */
public record CycleState(
    RunSpec spec,
    List<Iteration> earlier,
    Iteration current,
    PendingTurns pending,
    Approval approval,
    StallDetector stalls,
    MemberWorktrees worktrees,
    UserMessages messages) {
  public static CycleState of(RunSpec spec) {
    return new CycleState(
        spec,
        List.of(),
        new Iteration(0, List.of()),
        PendingTurns.NONE,
        Approval.NONE,
        StallDetector.NONE,
        MemberWorktrees.forMembers(spec.isolated()),
        UserMessages.NONE);
  }

  public CycleState apply(RunEvent event) {
    // A check that met a usage limit is made again. A timer's ticks would only fill the iteration.
    if ((event instanceof GateEnded e && e.usageLimit().isPresent())
        || event instanceof RunEvent.TimeSpent) {
      return this;
    }
    if (pending.isRepeat(event)) {
      return new CycleState(
          spec, earlier, current, pending.apply(event), approval, stalls, worktrees, messages);
    }
    return new CycleState(
        spec,
        event instanceof IterationStarted ? Immutable.plus(earlier, current) : earlier,
        event instanceof IterationStarted e
            ? new Iteration(e.iteration(), List.of())
            : new Iteration(current.number(), Immutable.plus(current.events(), event)),
        pending.apply(event),
        approval.apply(event, team()),
        stalls.apply(event, current),
        worktrees.apply(event),
        messages.apply(event, pending.stopping()));
  }

  /** One that never had a plan adds nothing, and must not hide what the one before it found. */
  public Optional<Iteration> lastPlanned() {
    return newestFirst().skip(1).filter(iteration -> iteration.plan().isPresent()).findFirst();
  }

  /** What each gate said before any work. */
  List<GateEnded> baseline() {
    return beforeWork().checks();
  }

  /** What each gate said in the latest earlier iteration that ran them; at first the baseline. */
  List<GateEnded> lastChecks() {
    return newestFirst()
        .skip(1)
        .map(iteration -> Immutable.last(iteration.checks(), spec.gates().size()))
        .filter(checks -> !checks.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** What a team of reviewers is to review, once that has been read. */
  public Optional<RunEvent.ChangeFound> change() {
    return beforeWork().last(RunEvent.ChangeFound.class);
  }

  /** How many of the latest iterations that have ended did so in this way. */
  public long inARow(Predicate<IterationEnded> test) {
    return newestFirst().flatMap(iteration -> iteration.end().stream()).takeWhile(test).count();
  }

  /** A worker's turns on its tasks over the whole run, the latest first. */
  Stream<MemberTurn> workTurns(String worker) {
    return newestFirst().flatMap(iteration -> iteration.turns(worker, Purpose.WORK).stream());
  }

  private Iteration beforeWork() {
    return earlier.isEmpty() ? current : earlier.get(0);
  }

  private Stream<Iteration> newestFirst() {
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
