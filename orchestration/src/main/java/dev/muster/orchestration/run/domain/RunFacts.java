package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.reflect.domain.ReflectCycle;
import dev.muster.orchestration.run.domain.RunEvent.RewindRequested;
import dev.muster.orchestration.run.domain.RunEvent.RunEnded;
import dev.muster.orchestration.run.domain.RunEvent.RunStarted;
import dev.muster.orchestration.run.domain.RunEvent.RunStopping;
import dev.muster.orchestration.workspace.domain.Site;
import java.util.List;
import java.util.Optional;

/**
 * The fold over a run's events.
 *
 * @param events how many there are, which also numbers the steps
 * @param rewinding the rewind that was asked for and is not yet done
 */
record RunFacts(
    RunStarted started,
    long events,
    WorkspaceProgress workspaces,
    Pause pause,
    Allowance allowance,
    UsageLimits limits,
    ReflectCycle cycle,
    TurnHistory history,
    List<String> notices,
    Optional<RewindRequested> rewinding,
    Optional<RunStopping> stopping,
    Optional<RunEnded> ended) {
  enum Pause {
    NONE,
    REQUESTED,
    PAUSED
  }

  static RunFacts of(RunStarted started) {
    return new RunFacts(
        started,
        1,
        WorkspaceProgress.NONE,
        Pause.NONE,
        Allowance.of(started.spec().budget(), started.spec().turnBudget()),
        UsageLimits.NONE,
        ReflectCycle.of(started.spec()),
        TurnHistory.NONE,
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty());
  }

  RunSpec spec() {
    return started.spec();
  }

  List<MemberTurn> turns() {
    return history.turns();
  }

  Optional<RunEvent.MemberTurnRequested> inFlight(String member) {
    return cycle.inFlight().stream().filter(turn -> turn.member().equals(member)).findFirst();
  }

  String nextTurnId() {
    return started.run() + "-" + (history.issued() + 1);
  }

  /** Whether what is under way is being brought to an end, for good or for a rewind. */
  boolean isHalting() {
    return stopping.isPresent() || rewinding.isPresent();
  }

  RunFacts apply(RunEvent event) {
    Optional<TurnHistory.RewindPoint> point =
        event instanceof RunEvent.RunRewound e
            ? Optional.of(history.before(e.iteration()))
            : Optional.empty();
    boolean over = event instanceof RunEnded e && !e.canBeResumed();
    boolean reopened = event instanceof RewindRequested || event instanceof RunEvent.RunResumed;
    return new RunFacts(
        started,
        events + 1,
        point
            .map(then -> workspaces.rewoundTo(then.workspaces()))
            .orElseGet(() -> workspaces.apply(event, spec())),
        pauseAfter(event),
        allowance.apply(event),
        limits.apply(event),
        point.map(TurnHistory.RewindPoint::cycle).orElseGet(() -> cycle.apply(event)),
        history.apply(event, workspaces, cycle),
        event instanceof RunEvent.Noticed e ? Immutable.plus(notices, e.notice()) : notices,
        event instanceof RewindRequested e
            ? Optional.of(e)
            : rewinding.filter(asked -> point.isEmpty() && !over),
        stoppingAfter(event)
            .filter(
                stop ->
                    !(event instanceof RewindRequested
                        || event instanceof RunEvent.FollowUpRequested)),
        event instanceof RunEnded e ? Optional.of(e) : ended.filter(end -> !reopened));
  }

  private Pause pauseAfter(RunEvent event) {
    if (event instanceof RunEvent.PauseRequested) {
      return Pause.REQUESTED;
    }
    if (event instanceof RunEvent.RunPaused) {
      return Pause.PAUSED;
    }
    return event instanceof RunEvent.RunResumed ? Pause.NONE : pause;
  }

  /** Work that could not be saved matters more than any earlier reason to stop. */
  private Optional<RunStopping> stoppingAfter(RunEvent event) {
    if (event instanceof RunEvent.SaveFailed e) {
      return Optional.of(new RunStopping(RunOutcome.FAILED, e.reason()));
    }
    return event instanceof RunStopping e ? Optional.of(e) : stopping;
  }

  Optional<RunResult> result() {
    return ended.map(this::result);
  }

  private RunResult result(RunEnded end) {
    Optional<Site> site = workspaces.own().map(WorkspaceProgress.Entry::site);
    return new RunResultValue(
        started.run(),
        end.outcome(),
        end.reason(),
        end.canBeResumed(),
        end.question(),
        cycle.answer(),
        cycle.evidence(),
        cycle.iteration(),
        site.flatMap(Site::branch),
        site.flatMap(known -> known.start().commit()),
        site.map(Site::folder),
        workspaces.hasChanged(),
        workspaces.byMember(WorkspaceProgress.Entry::site),
        cycle.unmerged(),
        cycle.review(),
        turns(),
        history.takenBack(),
        limits.all(),
        notices,
        history.usage());
  }
}
