package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import java.util.List;
import java.util.Optional;

/**
 * The turns that have been asked for and do not count yet.
 *
 * @param stopping the members in flight that the user has stopped
 * @param cutOff turns that ended without counting, and are to be given again
 */
record Flights(
    List<RunEvent.MemberTurnRequested> inFlight, List<String> stopping, List<MemberTurn> cutOff) {
  static final Flights NONE = new Flights(List.of(), List.of(), List.of());

  /** A run cannot go on without its plan or its judgement, so stopping one only delays it. */
  boolean counts(MemberTurn turn) {
    boolean needed =
        turn.purpose() == MemberTurn.Purpose.PLAN
            || turn.purpose() == MemberTurn.Purpose.JUDGE
            || turn.purpose() == MemberTurn.Purpose.SUMMARY;
    return turn.outcome() != TurnOutcome.INTERRUPTED
        && turn.usageLimit().isEmpty()
        && !(needed && turn.outcome() == TurnOutcome.ABORTED && stopping.contains(turn.member()));
  }

  Optional<MemberTurn> cutOff(String member) {
    return cutOff.stream().filter(turn -> turn.member().equals(member)).findFirst();
  }

  Flights apply(RunEvent event) {
    if (event instanceof RunEvent.MemberTurnRequested e && !inFlight.contains(e)) {
      return new Flights(Immutable.plus(inFlight, e), stopping, cutOff);
    }
    if (event instanceof RunEvent.MemberStopped e) {
      return new Flights(inFlight, Immutable.plus(stopping, e.member()), cutOff);
    }
    if (event instanceof RunEvent.MemberTurnEnded e) {
      String member = e.turn().member();
      List<MemberTurn> others = Immutable.without(cutOff, turn -> turn.member().equals(member));
      return new Flights(
          Immutable.without(inFlight, turn -> turn.member().equals(member)),
          Immutable.without(stopping, member::equals),
          counts(e.turn()) ? others : Immutable.plus(others, e.turn()));
    }
    return this;
  }
}
