package dev.muster.orchestration.reflect.domain;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.IterationVerdict;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What follows the work in the modes that have one iteration and no judge. */
final class OnePass {
  private OnePass() {}

  /** Whether the orchestrator's reply is the answer itself, and no attempt at a plan. */
  static boolean isAnswered(Cycle cycle) {
    List<Plan> plans = cycle.round().plans();
    if (!cycle.mayAnswerAlone() || plans.isEmpty()) {
      return false;
    }
    MemberTurn reply = cycle.round().turns(Purpose.PLAN).get(plans.size() - 1);
    return plans.get(plans.size() - 1).problems().equals(List.of(PlanDraft.NO_ATTEMPT))
        && reply.outcome() == TurnOutcome.COMPLETED
        && !reply.text().isBlank();
  }

  static Move afterWork(Cycle cycle) {
    Round round = cycle.round();
    boolean summaryDue =
        cycle.team().mode() == Team.Mode.ORCHESTRATOR
            && !isAnswered(cycle)
            && round.turns(Purpose.SUMMARY).isEmpty();
    Optional<String> reader =
        cycle.mail().due(cycle.team()).stream()
            .filter(member -> !summaryDue || !member.equals(cycle.team().orchestrator().name()))
            .findFirst();
    if (reader.isPresent()) {
      return cycle.ask(reader.get(), Purpose.MESSAGE);
    }
    if (summaryDue) {
      return cycle.ask(cycle.team().orchestrator().name(), Purpose.SUMMARY);
    }
    List<String> reasons = faults(cycle);
    if (reasons.isEmpty() && cycle.isCheckDue()) {
      return cycle.check();
    }
    reasons.addAll(round.failedChecks());
    return new Move.Note(
        new RunEvent.IterationEnded(
            round.number(),
            reasons.isEmpty() ? IterationVerdict.COMPLETE : IterationVerdict.FAILED,
            reasons,
            false));
  }

  /** An orchestrator can make do without some of its workers, and says so; a bare team cannot. */
  private static List<String> faults(Cycle cycle) {
    Round round = cycle.round();
    List<MemberTurn> work = round.lastWork();
    boolean nothingDone = work.stream().noneMatch(turn -> turn.outcome() == TurnOutcome.COMPLETED);
    boolean led = cycle.team().mode() == Team.Mode.ORCHESTRATOR;
    List<String> reasons = new ArrayList<>();
    Stream.concat(
            work.stream()
                .filter(turn -> nothingDone || (!led && !round.stopped().contains(turn.member()))),
            round.turns(Purpose.SUMMARY).stream())
        .filter(turn -> turn.outcome() != TurnOutcome.COMPLETED)
        .forEach(turn -> reasons.add(Standing.describe(turn)));
    if (reasons.isEmpty() && !(work.isEmpty() && round.changers().isEmpty())) {
      cycle
          .team()
          .approver()
          .flatMap(approver -> cycle.standing().objection(approver, cycle.team()))
          .ifPresent(reasons::add);
    }
    round
        .review()
        .filter(report -> report.okCount() == 0)
        .ifPresent(report -> reasons.add("the review is incomplete: " + report.reason()));
    reasons.addAll(cycle.desks().objections());
    reasons.addAll(cycle.mail().objections(cycle.team()));
    return reasons;
  }

  static Move conclude(Cycle cycle, RunEvent.IterationEnded end) {
    if (end.verdict() != IterationVerdict.COMPLETE) {
      return new Move.End(RunOutcome.FAILED, String.join("; ", end.reasons()));
    }
    List<MemberTurn> work = cycle.round().lastWork();
    long done = work.stream().filter(turn -> turn.outcome() == TurnOutcome.COMPLETED).count();
    String lead = cycle.team().orchestrator().name();
    String what =
        work.isEmpty()
            ? lead + " answered by itself"
            : done
                + " of "
                + work.size()
                + (work.size() == 1 ? " worker" : " workers")
                + " finished"
                + (cycle.round().turns(Purpose.SUMMARY).isEmpty()
                    ? ""
                    : ", and " + lead + " summed up");
    return new Move.End(
        RunOutcome.COMPLETED,
        what
            + (cycle.spec().gates().isEmpty() ? "" : "; every check passed")
            + cycle.round().review().map(OnePass::verdict).orElse(""));
  }

  private static String verdict(ReviewReport report) {
    return "; the review's verdict is " + report.verdict().label() + ": " + report.reason();
  }
}
