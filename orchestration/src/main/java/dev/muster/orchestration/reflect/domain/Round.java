package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.GateChecked;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.Judged;
import dev.muster.orchestration.run.domain.RunEvent.PlanRead;
import dev.muster.orchestration.run.domain.RunEvent.TurnFinished;
import dev.muster.orchestration.run.domain.RunEvent.WorkSaved;
import java.util.List;
import java.util.Optional;

/**
 * What has happened in one iteration.
 *
 * @param plans each of the orchestrator's attempts, as read
 * @param interrupted the latest turn, if a restart cut it off; it does not count, and is given
 *     again
 * @param changers the members whose turns changed files
 */
record Round(
    int number,
    List<MemberTurn> turns,
    List<Plan> plans,
    List<String> changers,
    Optional<Judged> judged,
    List<GateChecked> checks,
    Optional<IterationEnded> end,
    Optional<MemberTurn> interrupted,
    boolean changedByCheck) {

  static Round numbered(int number) {
    return new Round(
        number,
        List.of(),
        List.of(),
        List.of(),
        Optional.empty(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        false);
  }

  Round apply(RunEvent event) {
    return new Round(
        number,
        event instanceof TurnFinished e && !isInterruption(e)
            ? Immutable.plus(turns, e.turn())
            : turns,
        event instanceof PlanRead e ? Immutable.plus(plans, e.plan()) : plans,
        event instanceof WorkSaved e && e.changed() && e.member().isPresent()
            ? Immutable.plus(changers, e.member().get())
            : changers,
        event instanceof Judged e ? Optional.of(e) : judged,
        event instanceof GateChecked e ? Immutable.plus(checks, e) : checks,
        event instanceof IterationEnded e ? Optional.of(e) : end,
        event instanceof TurnFinished e
            ? Optional.of(e.turn()).filter(turn -> isInterruption(e))
            : interrupted,
        changedByCheck || (event instanceof WorkSaved e && e.changed() && e.member().isEmpty()));
  }

  static boolean isInterruption(TurnFinished event) {
    return event.turn().outcome() == TurnOutcome.INTERRUPTED;
  }

  List<MemberTurn> turns(MemberTurn.Purpose purpose) {
    return turns.stream().filter(turn -> turn.purpose() == purpose).toList();
  }

  /**
   * How many checks are due. If one changed the code, passing the earlier ones proved nothing of
   * it.
   */
  int checksDue(int gates) {
    return changedByCheck && checks.stream().limit(gates).allMatch(check -> check.result().passed())
        ? 2 * gates
        : gates;
  }

  /** The plan that the iteration goes by. */
  Optional<Plan> plan() {
    return plans.stream().filter(plan -> !plan.assignments().isEmpty()).findFirst();
  }

  Optional<MemberTurn> judgement() {
    return turns(MemberTurn.Purpose.JUDGE).stream().findFirst();
  }
}
