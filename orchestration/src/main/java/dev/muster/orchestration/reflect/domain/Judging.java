package dev.muster.orchestration.reflect.domain;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationVerdict;
import dev.muster.orchestration.run.domain.RunEvent.Judged;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;

/** What follows the work in reflect mode: the judgement, and whether there is another iteration. */
final class Judging {
  private static final int FAILURES_IN_A_ROW = 3;
  private static final int STALLS_IN_A_ROW = 2;

  private Judging() {}

  static Move afterWork(Cycle cycle) {
    Round round = cycle.round();
    String judge = judge(cycle.team());
    if (round.judgement().isEmpty()) {
      return cycle.mail().due(cycle.team()).stream()
          .filter(member -> !member.equals(judge))
          .findFirst()
          .map(member -> cycle.ask(member, Purpose.MESSAGE))
          .orElseGet(() -> cycle.ask(judge, Purpose.JUDGE));
    }
    MemberTurn judgement = round.judgement().get();
    if (judgement.outcome() != TurnOutcome.COMPLETED) {
      return cycle.failed(judgement);
    }
    if (round.judged().isEmpty()) {
      return new Move.Note(read(cycle.team(), judgement.text()));
    }
    boolean saidComplete = round.judged().get().complete();
    if (saidComplete && cycle.isCheckDue()) {
      return cycle.check();
    }
    return new Move.Note(weigh(cycle, saidComplete, cycle.stalls().isStalled(judgement.text())));
  }

  private static String judge(Team team) {
    return team.evaluator().orElse(team.orchestrator()).name();
  }

  static Judged read(Team team, String judgement) {
    return team.evaluator().isEmpty()
        ? new Judged(Verdicts.isComplete(judgement), OptionalDouble.empty())
        : new Judged(Scores.passes(judgement, team.passScore()), Scores.read(judgement));
  }

  private static IterationEnded weigh(Cycle cycle, boolean saidComplete, boolean repeats) {
    Round round = cycle.round();

    // A team that has just been told something new has not run out of things to try.
    boolean stalled = repeats && cycle.mail().due(cycle.team()).isEmpty();
    List<String> reasons = new ArrayList<>();
    if (saidComplete) {
      reasons.addAll(cycle.objections());
      reasons.addAll(round.failedChecks());
      reasons.addAll(cycle.mail().objections(cycle.team()));
      if (reasons.isEmpty()) {
        return new IterationEnded(round.number(), IterationVerdict.COMPLETE, reasons, false);
      }
    }
    List<MemberTurn> work = round.turns(Purpose.WORK);
    if (work.stream()
        .noneMatch(
            turn ->
                turn.outcome() == TurnOutcome.COMPLETED
                    || round.stopped().contains(turn.member()))) {
      // An objection that quotes the same failure need not be said twice.
      work.stream()
          .filter(
              turn ->
                  reasons.stream()
                      .noneMatch(
                          reason -> reason.startsWith(turn.member() + " was assigned and failed")))
          .toList()
          .forEach(turn -> reasons.add(Standing.describe(turn)));
      return new IterationEnded(round.number(), IterationVerdict.FAILED, reasons, stalled);
    }
    return new IterationEnded(
        round.number(),
        saidComplete ? IterationVerdict.OVERRIDDEN : IterationVerdict.NEEDS_WORK,
        reasons,
        stalled);
  }

  static Move conclude(Cycle cycle, IterationEnded end) {
    String last =
        end.reasons().isEmpty() ? "" : "; in the last, " + String.join("; ", end.reasons());
    int most = cycle.spec().maxIterations();
    if (end.verdict() == IterationVerdict.COMPLETE) {
      return new Move.End(RunOutcome.COMPLETED, completion(cycle.spec()));
    }
    if (cycle.failures() >= FAILURES_IN_A_ROW) {
      return new Move.End(
          RunOutcome.FAILED, cycle.failures() + " iterations in a row failed" + last);
    }
    if (cycle.stalls().streak() >= STALLS_IN_A_ROW) {
      return new Move.End(
          RunOutcome.STALLED,
          cycle.stalls().streak()
              + " iterations in a row brought no new judgement and no new code"
              + last);
    }
    if (cycle.iteration() >= most) {
      return new Move.End(
          RunOutcome.MAX_ITERATIONS,
          "the goal was not met within the limit of "
              + most
              + (most == 1 ? " iteration" : " iterations")
              + last);
    }
    return new Move.Note(new RunEvent.IterationStarted(cycle.iteration() + 1));
  }

  private static String completion(RunSpec spec) {
    return judge(spec.team())
        + " judged the goal met"
        + spec.team().approver().map(approver -> ", " + approver + " approved").orElse("")
        + (spec.gates().isEmpty() ? ", and no check was set" : ", and every check passed");
  }
}
