package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.reflect.domain.ReflectCycle;
import dev.muster.orchestration.run.domain.RunEvent.Noticed;
import dev.muster.orchestration.run.domain.RunEvent.RunEnded;
import dev.muster.orchestration.run.domain.RunEvent.RunStarted;
import dev.muster.orchestration.run.domain.RunEvent.RunStopping;
import dev.muster.orchestration.run.domain.RunEvent.TurnFinished;
import dev.muster.orchestration.run.domain.RunEvent.TurnRequested;
import dev.muster.orchestration.workspace.domain.Site;
import java.util.List;
import java.util.Optional;

/**
 * The fold over a run's events.
 *
 * @param events how many there are. Every task follows an event, so this also numbers the steps.
 * @param inFlight the turn that was requested and has not finished
 */
record RunFacts(
    RunStarted started,
    long events,
    Groundwork ground,
    Pace pace,
    ReflectCycle cycle,
    Optional<TurnRequested> inFlight,
    List<MemberTurn> turns,
    List<String> notices,
    Optional<RunStopping> stopping,
    Optional<RunEnded> ended) {

  static RunFacts of(RunStarted started) {
    return new RunFacts(
        started,
        1,
        Groundwork.NONE,
        Pace.NONE,
        ReflectCycle.of(started.spec()),
        Optional.empty(),
        List.of(),
        List.of(),
        Optional.empty(),
        Optional.empty());
  }

  RunSpec spec() {
    return started.spec();
  }

  /** The same after a restart, so that a session can tell a turn that it has already had. */
  String nextTurnId() {
    return started.run() + "-" + (turns.size() + 1);
  }

  RunFacts apply(RunEvent event) {
    return new RunFacts(
        started,
        events + 1,
        ground.apply(event, spec()),
        pace.apply(event),
        cycle.apply(event),
        event instanceof TurnRequested e
            ? Optional.of(e)
            : inFlight.filter(turn -> !(event instanceof TurnFinished)),
        event instanceof TurnFinished e ? Immutable.plus(turns, e.turn()) : turns,
        event instanceof Noticed e ? Immutable.plus(notices, e.notice()) : notices,
        event instanceof RunStopping e ? Optional.of(e) : stopping,
        event instanceof RunEnded e ? Optional.of(e) : ended);
  }

  Optional<RunResult> result() {
    Optional<Site> site = ground.site();
    return ended.map(
        end ->
            new RunResultValue(
                started.run(),
                end.outcome(),
                end.reason(),
                cycle.iteration(),
                site.flatMap(Site::branch),
                site.flatMap(known -> known.start().commit()),
                site.map(Site::folder),
                ground.differsFromStart(),
                turns,
                notices));
  }
}
