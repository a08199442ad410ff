package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnEnded;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnRequested;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The turns that have been asked for and do not count yet.
 *
 * @param stopping the members in flight that the user has stopped
 * @param cutOff turns that ended without counting, and are to be given again
 * @param asking those among them whose member has asked the user something, until that is answered
 */
public record PendingTurns(
    List<MemberTurnRequested> inFlight,
    List<String> stopping,
    List<MemberTurn> cutOff,
    List<MemberTurn> asking) {
  static final PendingTurns NONE = new PendingTurns(List.of(), List.of(), List.of(), List.of());

  /** Whether this asks for a turn a second time, or ends one that is to be given again. */
  boolean isRepeat(RunEvent event, boolean mayAsk) {
    return event instanceof MemberTurnEnded e
        ? !counts(e.turn()) || (mayAsk && asks(e.turn()))
        : event instanceof MemberTurnRequested request && inFlight.contains(request);
  }

  /** A run cannot go on without its plan or its judgement, so stopping one only delays it. */
  private boolean counts(MemberTurn turn) {
    boolean needed = Set.of(Purpose.PLAN, Purpose.JUDGE, Purpose.SUMMARY).contains(turn.purpose());
    return turn.outcome() != TurnOutcome.INTERRUPTED
        && turn.usageLimit().isEmpty()
        && !(needed && turn.outcome() == TurnOutcome.ABORTED && stopping.contains(turn.member()));
  }

  private static boolean asks(MemberTurn turn) {
    return TurnReader.question(turn).isPresent();
  }

  Optional<MemberTurn> cutOff(String member) {
    return cutOff.stream().filter(turn -> turn.member().equals(member)).findFirst();
  }

  /** A run that requires no proof reads no questions, so that its history still replays. */
  PendingTurns apply(RunEvent event, boolean mayAsk) {
    if (event instanceof MemberTurnRequested e && !inFlight.contains(e)) {
      return new PendingTurns(Immutable.plus(inFlight, e), stopping, cutOff, asking);
    }
    if (event instanceof RunEvent.MemberStopped e) {
      return new PendingTurns(inFlight, Immutable.plus(stopping, e.member()), cutOff, asking);
    }
    if (event instanceof MemberTurnEnded e) {
      String member = e.turn().member();
      List<MemberTurn> others = Immutable.without(cutOff, turn -> turn.member().equals(member));
      return new PendingTurns(
          Immutable.without(inFlight, turn -> turn.member().equals(member)),
          Immutable.without(stopping, member::equals),
          isRepeat(e, mayAsk) ? Immutable.plus(others, e.turn()) : others,
          mayAsk && asks(e.turn()) ? Immutable.plus(asking, e.turn()) : asking);
    }
    if (event instanceof RunEvent.UserAnswered) {
      return new PendingTurns(inFlight, stopping, cutOff, List.of());
    }
    return event instanceof RunEvent.IterationEnded ? NONE : this;
  }
}
