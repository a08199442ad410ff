package dev.muster.orchestration.run.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.reflect.domain.ReflectCycle;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A run's turns, and the places that it can be taken back to.
 *
 * @param issued how many turn ids have been given out; a rewind gives none back
 * @param marks how things stood just before each iteration that has not been taken back
 * @param rewinds how many there have been
 * @param byGates what each check that said so has spent
 */
record History(
    List<MemberTurn> turns,
    List<MemberTurn> takenBack,
    int issued,
    List<Mark> marks,
    int rewinds,
    List<Usage> byGates) {
  static final History NONE = new History(List.of(), List.of(), 0, List.of(), 0, List.of());

  record Mark(Groundwork ground, ReflectCycle cycle, int turns) {}

  Mark before(int iteration) {
    return marks.get(iteration - 1);
  }

  /** Those that were taken back too: what they spent is spent. */
  List<MemberTurn> everyTurn() {
    return Stream.concat(takenBack.stream(), turns.stream()).toList();
  }

  /** All that turns and gates have spent; empty if none said. */
  Optional<Usage> usage() {
    return Stream.concat(
            everyTurn().stream().flatMap(turn -> turn.result().usage().stream()), byGates.stream())
        .reduce(Usage::plus);
  }

  /** The ground and the cycle are those before the event. */
  History apply(RunEvent event, Groundwork ground, ReflectCycle cycle) {
    if (event instanceof RunEvent.MemberTurnRequested e && !cycle.inFlight().contains(e)) {
      return new History(turns, takenBack, issued + 1, marks, rewinds, byGates);
    }
    if (event instanceof RunEvent.MemberTurnEnded e) {
      return new History(
          Immutable.plus(turns, e.turn()), takenBack, issued, marks, rewinds, byGates);
    }
    if (event instanceof RunEvent.GateEnded e && e.result().usage().isPresent()) {
      return new History(
          turns,
          takenBack,
          issued,
          marks,
          rewinds,
          Immutable.plus(byGates, e.result().usage().get()));
    }
    if (event instanceof RunEvent.IterationStarted) {
      return new History(
          turns,
          takenBack,
          issued,
          Immutable.plus(marks, new Mark(ground, cycle, turns.size())),
          rewinds,
          byGates);
    }
    if (event instanceof RunEvent.RunRewound e) {
      int kept = before(e.iteration()).turns();
      return new History(
          turns.stream().limit(kept).toList(),
          Stream.concat(takenBack.stream(), turns.stream().skip(kept)).toList(),
          issued,
          marks.stream().limit(e.iteration() - 1L).toList(),
          rewinds + 1,
          byGates);
    }
    return this;
  }
}
