package dev.muster.orchestration.reflect.domain;

import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Brings isolated work onto the run's branch, before the team does anything else.
 *
 * <p>The radar looks first, and those who collide get one turn to make room. Then all that merges
 * cleanly lands. The rest goes back one member at a time, so that each resolves against everything
 * that landed before it, and so only once.
 */
final class Merging {
  private static final int RESOLVING_TURNS = 2;

  /** Git refuses a member's work once for each of its turns at most; this bounds other projects. */
  private static final int REFUSALS = 8;

  private Merging() {}

  /** Empty when all has landed that can in this iteration. */
  static Optional<Move> next(Cycle cycle) {
    Desks desks = cycle.desks();
    Round round = cycle.round();
    List<String> answered = desks.where(desk -> desk.conflict().isPresent() && desk.workedOn());
    if (!answered.isEmpty()) {
      return Optional.of(cycle.catchUp(answered));
    }
    List<String> ready = desks.where(Desks.Desk::isReady);
    if (!ready.isEmpty()) {
      return Optional.of(land(cycle, ready));
    }
    // A conflict that an earlier iteration left waits for this one's plan, which may deal with it.
    Optional<String> resolver =
        desks.inLandingOrder(desks.where(desk -> desk.conflict().isPresent())).stream()
            .filter(
                member ->
                    !round.turns(Purpose.WORK).isEmpty()
                        && mayHave(round, member, Purpose.RESOLVE, RESOLVING_TURNS))
            .findFirst();
    if (resolver.isPresent()) {
      return Optional.of(cycle.ask(resolver.get(), Purpose.RESOLVE));
    }
    return desks.inLandingOrder(desks.where(Desks.Desk::refused)).stream()
        .filter(member -> Collections.frequency(round.refusals(), member) < REFUSALS)
        .findFirst()
        .map(member -> cycle.catchUp(List.of(member)));
  }

  private static Move land(Cycle cycle, List<String> ready) {
    Desks desks = cycle.desks();
    if (!cycle.spec().radar() || ready.size() == 1) {
      return new Move.Merge(ready);
    }
    if (!desks.surveyed()) {
      return new Move.Survey();
    }
    List<String> nudged =
        ready.stream()
            .filter(member -> !collisions(desks, member).isEmpty())
            .filter(member -> mayHave(cycle.round(), member, Purpose.NUDGE, 1))
            .toList();
    return nudged.isEmpty()
        ? new Move.Merge(desks.inLandingOrder(ready))
        : cycle.ask(nudged, Purpose.NUDGE, Optional.empty());
  }

  /** A member's collisions with others whose work is about to land. */
  static List<RadarSurvey.Collision> collisions(Desks desks, String member) {
    return desks.survey().collisions().stream()
        .filter(
            pair ->
                pair.involves(member)
                    && desks.of(pair.memberA()).isReady()
                    && desks.of(pair.memberB()).isReady())
        .toList();
  }

  private static boolean mayHave(Round round, String member, Purpose purpose, int most) {
    return !round.stopped().contains(member)
        && round.turns(purpose).stream().filter(turn -> turn.member().equals(member)).count()
            < most;
  }
}
