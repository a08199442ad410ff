package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.reflect.domain.ReflectCycle;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A run's turns, what it has spent, and the points that it can be rewound to.
 *
 * @param issued how many turn ids have been given out; a rewind gives none back
 * @param rewindPoints one for each iteration that has not been taken back
 * @param rewinds how many there have been
 * @param usage all that turns and gates have spent, what was taken back too; empty if none said
 */
record TurnHistory(
    List<MemberTurn> turns,
    List<MemberTurn> takenBack,
    int issued,
    List<RewindPoint> rewindPoints,
    int rewinds,
    Optional<Usage> usage) {
  static final TurnHistory NONE =
      new TurnHistory(List.of(), List.of(), 0, List.of(), 0, Optional.empty());

  /** How things stood just before an iteration. */
  record RewindPoint(WorkspaceProgress workspaces, ReflectCycle cycle, int turns) {}

  RewindPoint before(int iteration) {
    return rewindPoints.get(iteration - 1);
  }

  /** Among the first so many turns, each member's last that had a session. */
  List<MemberTurn> lastTurns(int count) {
    Map<String, MemberTurn> last = new LinkedHashMap<>();
    turns.stream()
        .limit(count)
        .filter(turn -> turn.session().isPresent())
        .forEachOrdered(turn -> last.put(turn.member(), turn));
    return List.copyOf(last.values());
  }

  /** Those that were taken back too. */
  List<MemberTurn> everyTurn() {
    return Stream.concat(takenBack.stream(), turns.stream()).toList();
  }

  /** The workspaces and the cycle are those before the event. */
  TurnHistory apply(RunEvent event, WorkspaceProgress workspaces, ReflectCycle cycle) {
    if (event instanceof RunEvent.MemberTurnRequested e && !cycle.inFlight().contains(e)) {
      return new TurnHistory(turns, takenBack, issued + 1, rewindPoints, rewinds, usage);
    }
    if (event instanceof RunEvent.MemberTurnEnded e) {
      return spending(Immutable.plus(turns, e.turn()), e.turn().result().usage());
    }
    if (event instanceof RunEvent.GateEnded e) {
      return spending(turns, e.result().usage());
    }
    if (event instanceof RunEvent.IterationStarted) {
      RewindPoint point = new RewindPoint(workspaces, cycle, turns.size());
      return new TurnHistory(
          turns, takenBack, issued, Immutable.plus(rewindPoints, point), rewinds, usage);
    }
    if (event instanceof RunEvent.RunRewound e) {
      int kept = before(e.iteration()).turns();
      return new TurnHistory(
          turns.stream().limit(kept).toList(),
          Stream.concat(takenBack.stream(), turns.stream().skip(kept)).toList(),
          issued,
          rewindPoints.stream().limit(e.iteration() - 1L).toList(),
          rewinds + 1,
          usage);
    }
    return this;
  }

  private TurnHistory spending(List<MemberTurn> all, Optional<Usage> more) {
    Optional<Usage> total = Stream.concat(usage.stream(), more.stream()).reduce(Usage::plus);
    return new TurnHistory(all, takenBack, issued, rewindPoints, rewinds, total);
  }
}
