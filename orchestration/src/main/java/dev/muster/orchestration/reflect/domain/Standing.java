package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnEnded;
import dev.muster.orchestration.run.domain.RunEvent.WorkSaved;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Who has worked over the whole run, and where the approval stands.
 *
 * @param succeeded the workers that have had a successful turn
 * @param failures how each worker's latest turn failed, if it did
 * @param approved whether the approver's latest turn gave the verdict
 * @param changedSinceBy another member that has changed the code since that turn
 */
record Standing(
    List<String> succeeded,
    Map<String, String> failures,
    boolean approved,
    Optional<String> changedSinceBy) {
  static final Standing NONE = new Standing(List.of(), Map.of(), false, Optional.empty());

  /** How a turn fell short, such as "stalled (the agent was silent for 10m)". */
  static String failure(MemberTurn turn) {
    String reason = Excerpts.line(turn.result().reason(), 600);
    return turn.outcome().label() + (reason.isEmpty() ? "" : " (" + reason + ")");
  }

  static String describe(MemberTurn turn) {
    return "the turn of " + turn.member() + " ended as " + failure(turn);
  }

  static boolean approves(MemberTurn turn) {
    return turn.outcome() == TurnOutcome.COMPLETED && Verdicts.isComplete(turn.text());
  }

  Standing apply(RunEvent event, Team team) {
    if (event instanceof MemberTurnEnded e && e.turn().purpose() == MemberTurn.Purpose.WORK) {
      String worker = e.turn().member();
      boolean ok = e.turn().outcome() == TurnOutcome.COMPLETED;
      boolean isApprover = team.approver().equals(Optional.of(worker));
      return new Standing(
          ok && !succeeded.contains(worker) ? Immutable.plus(succeeded, worker) : succeeded,
          ok
              ? Immutable.without(failures, worker)
              : Immutable.with(failures, worker, failure(e.turn())),
          isApprover ? approves(e.turn()) : approved,
          isApprover ? Optional.empty() : changedSinceBy);
    }
    // Only a turn that is shown the work can approve, but any can take that back.
    if (event instanceof MemberTurnEnded e
        && team.approver().equals(Optional.of(e.turn().member()))
        && e.turn().text().toUpperCase(Locale.ROOT).contains(Verdicts.NEEDS_WORK)) {
      return new Standing(succeeded, failures, false, changedSinceBy);
    }
    if (event instanceof WorkSaved e && e.changed() && e.byUser().orElse(false)) {
      return new Standing(succeeded, failures, approved, Optional.of("the user"));
    }
    if (event instanceof WorkSaved e
        && e.changed()
        && e.member().isPresent()
        && !e.member().equals(team.approver())) {
      return new Standing(succeeded, failures, approved, e.member());
    }
    if (event instanceof RunEvent.WorkMerged e
        && e.changed()
        && !team.approver().equals(Optional.of(e.member()))) {
      return new Standing(succeeded, failures, approved, Optional.of(e.member()));
    }
    return this;
  }

  /** What stands against a verdict of complete, a sentence for each worker at fault. */
  List<String> objections(Team team, Round round) {
    return team.workers().stream()
        .map(Member::name)
        .filter(worker -> isNeeded(worker, team, round))
        .flatMap(worker -> objection(worker, team).stream())
        .toList();
  }

  /** One on call answers for this iteration alone, so that another can take over its task. */
  private static boolean isNeeded(String worker, Team team, Round round) {
    return !team.workersOnCall()
        || team.approver().equals(Optional.of(worker))
        || round.turns(MemberTurn.Purpose.WORK).stream()
            .anyMatch(turn -> turn.member().equals(worker));
  }

  Optional<String> objection(String worker, Team team) {
    boolean isApprover = team.approver().equals(Optional.of(worker));
    boolean hasWorked = succeeded.contains(worker);
    String failure = failures.get(worker);
    String approval = isApprover ? ", so its approval is missing" : "";
    if (failure != null && (isApprover || !hasWorked)) {
      return Optional.of(
          worker + " was assigned and failed" + approval + ": its turn ended as " + failure);
    }
    if (!hasWorked) {
      return Optional.of(worker + " was never assigned" + approval);
    }
    if (isApprover && !approved) {
      return Optional.of(worker + " did not approve in its latest turn");
    }
    return changedSinceBy
        .filter(member -> isApprover)
        .map(
            member ->
                member
                    + " changed the code after "
                    + worker
                    + " approved, so that approval no longer counts");
  }
}
