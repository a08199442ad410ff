package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.GateEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.Judged;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.List;
import java.util.Optional;

/**
 * What has happened in one iteration.
 *
 * @param turns those that count
 * @param plans each of the orchestrator's attempts, as read
 * @param changers the members whose turns changed files
 * @param stopped the members that the user stopped
 * @param refusals a member's name for each time that its work could not be merged
 */
record Round(
    int number,
    List<MemberTurn> turns,
    List<Plan> plans,
    List<String> changers,
    List<String> stopped,
    List<String> refusals,
    Optional<ReviewReport> review,
    Optional<Judged> judged,
    List<GateEnded> checks,
    Optional<IterationEnded> end,
    boolean changedByCheck) {
  static Round numbered(int number) {
    return new Round(
        number,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        Optional.empty(),
        false);
  }

  Round apply(RunEvent event) {
    // A turn after the checks, as for a late message, may change what they checked.
    boolean turnEnded = event instanceof RunEvent.MemberTurnEnded;
    return new Round(
        number,
        event instanceof RunEvent.MemberTurnEnded e ? Immutable.plus(turns, e.turn()) : turns,
        event instanceof RunEvent.PlanRead e ? Immutable.plus(plans, e.plan()) : plans,
        event instanceof RunEvent.WorkSaved e && e.changed() && e.member().isPresent()
            ? Immutable.plus(changers, e.member().get())
            : changers,
        event instanceof RunEvent.MemberStopped e ? Immutable.plus(stopped, e.member()) : stopped,
        event instanceof RunEvent.MergeRefused e ? Immutable.plus(refusals, e.member()) : refusals,
        event instanceof RunEvent.FindingsMerged e ? Optional.of(e.report()) : review,
        event instanceof Judged e ? Optional.of(e) : judged,
        event instanceof GateEnded e ? Immutable.plus(checks, e) : turnEnded ? List.of() : checks,
        event instanceof IterationEnded e ? Optional.of(e) : end,
        (changedByCheck && !turnEnded)
            || (event instanceof RunEvent.WorkSaved e
                && e.changed()
                && e.member().isEmpty()
                && e.owner().isEmpty()));
  }

  List<MemberTurn> turns(MemberTurn.Purpose purpose) {
    return turns.stream().filter(turn -> turn.purpose() == purpose).toList();
  }

  /** A member's turn on its task, and those in which it went on as a reviewer. */
  List<MemberTurn> work(String member) {
    return turns.stream()
        .filter(turn -> turn.member().equals(member))
        .filter(
            turn ->
                turn.purpose() == MemberTurn.Purpose.WORK
                    || turn.purpose() == MemberTurn.Purpose.REVIEW)
        .toList();
  }

  /** The turn in which each worker's work ended. */
  List<MemberTurn> lastWork() {
    return turns(MemberTurn.Purpose.WORK).stream()
        .flatMap(first -> Immutable.last(work(first.member()), 1).stream())
        .toList();
  }

  /** The turns that members had for a nudge, a conflict or a message. */
  List<MemberTurn> followUps() {
    return turns.stream()
        .filter(
            turn ->
                turn.purpose() == MemberTurn.Purpose.NUDGE
                    || turn.purpose() == MemberTurn.Purpose.RESOLVE
                    || turn.purpose() == MemberTurn.Purpose.MESSAGE)
        .toList();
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

  List<String> failedChecks() {
    return checks.stream()
        .filter(check -> !check.result().passed())
        .map(check -> "the check '" + check.gate() + "' did not pass: " + check.result().summary())
        .toList();
  }

  /** The plan that the iteration goes by. */
  Optional<Plan> plan() {
    return plans.stream().filter(plan -> !plan.assignments().isEmpty()).findFirst();
  }

  Optional<MemberTurn> judgement() {
    return turns(MemberTurn.Purpose.JUDGE).stream().findFirst();
  }
}
