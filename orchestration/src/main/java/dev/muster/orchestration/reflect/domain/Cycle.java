package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.GateChecked;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationStarted;
import dev.muster.orchestration.run.domain.RunEvent.Judged;
import dev.muster.orchestration.run.domain.RunEvent.PlanRead;
import dev.muster.orchestration.run.domain.RunEvent.Verdict;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * The reflect cycle's state and its moves.
 *
 * @param baseline what each gate said before any work
 * @param lastChecks what each said the last time that they ran after work; empty until then
 * @param previous the latest earlier iteration that got as far as a plan
 * @param failures how many iterations in a row have failed
 */
record Cycle(
    RunSpec spec,
    List<GateChecked> baseline,
    List<GateChecked> lastChecks,
    Round round,
    Optional<Round> previous,
    Standing standing,
    Stalls stalls,
    int failures)
    implements ReflectCycle {
  private static final int REMINDERS = 2;
  private static final int FAILURES_IN_A_ROW = 3;
  private static final int STALLS_IN_A_ROW = 2;

  @Override
  public int iteration() {
    return round.number();
  }

  Team team() {
    return spec.team();
  }

  @Override
  public Cycle apply(RunEvent event) {
    if (event instanceof IterationStarted e) {
      // An iteration that never had a plan adds nothing, and must not bury what the last one found.
      Optional<Round> last = round.plan().isPresent() ? Optional.of(round) : previous;
      return new Cycle(
          spec,
          baseline,
          round.checks().isEmpty() || round.number() == 0
              ? lastChecks
              : Immutable.last(round.checks(), spec.gates().size()),
          Round.numbered(e.iteration()),
          last,
          standing,
          stalls,
          failures);
    }
    return new Cycle(
        spec,
        event instanceof GateChecked e && e.iteration() == 0
            ? Immutable.plus(baseline, e)
            : baseline,
        lastChecks,
        round.apply(event),
        previous,
        standing.apply(event, team()),
        stalls.apply(event, round),
        event instanceof IterationEnded e
            ? (e.verdict() == Verdict.FAILED ? failures + 1 : 0)
            : failures);
  }

  @Override
  public Move next(Optional<String> diff) {
    if (round.number() == 0) {
      return new Move.Note(new IterationStarted(1));
    }
    if (round.end().isPresent()) {
      return conclude(round.end().get());
    }
    if (round.plan().isEmpty()) {
      return plan();
    }
    List<Plan.Assignment> assignments = round.plan().get().assignments();
    int done = round.turns(Purpose.WORK).size();
    return done < assignments.size() ? work(assignments.get(done), diff) : judge();
  }

  private Move plan() {
    List<MemberTurn> attempts = round.turns(Purpose.PLAN);
    if (attempts.size() > round.plans().size()) {
      MemberTurn reply = attempts.get(attempts.size() - 1);
      // An orchestrator that gave up over a denied tool needs a reminder, like one that wrote
      // prose.
      if (reply.outcome() != TurnOutcome.COMPLETED
          && (reply.outcome() != TurnOutcome.REFUSED || reply.result().denials().isEmpty())) {
        return failed(reply);
      }
      return new Move.Note(
          new PlanRead(
              Plan.read(reply.text(), team().workers().stream().map(Member::name).toList())));
    }
    if (attempts.size() > REMINDERS) {
      String problems = String.join("; ", round.plans().get(REMINDERS).problems());
      return new Move.End(
          RunOutcome.FAILED,
          team().orchestrator().name()
              + " gave no usable assignment after "
              + REMINDERS
              + " reminders: "
              + problems);
    }
    return ask(
        team().orchestrator().name(),
        Purpose.PLAN,
        attempts.isEmpty() ? PlanPrompt.first(this) : PlanPrompt.reminder(this));
  }

  private Move work(Plan.Assignment assignment, Optional<String> diff) {
    if (diff.isEmpty() && team().approver().equals(Optional.of(assignment.worker()))) {
      return new Move.NeedDiff(WorkPrompt.DIFF_LIMIT);
    }
    return ask(assignment.worker(), Purpose.WORK, WorkPrompt.of(this, assignment, diff));
  }

  private Move judge() {
    if (round.judgement().isEmpty()) {
      return ask(
          team().evaluator().orElse(team().orchestrator()).name(),
          Purpose.JUDGE,
          JudgePrompt.of(this));
    }
    MemberTurn judgement = round.judgement().get();
    if (judgement.outcome() != TurnOutcome.COMPLETED) {
      return failed(judgement);
    }
    if (round.judged().isEmpty()) {
      return new Move.Note(read(judgement.text()));
    }
    boolean saidComplete = round.judged().get().complete();
    if (saidComplete && round.checks().size() < round.checksDue(spec.gates().size())) {
      return new Move.Check(round.checks().size() % spec.gates().size());
    }
    return new Move.Note(weigh(saidComplete, stalls.isStalled(judgement.text())));
  }

  private Judged read(String judgement) {
    if (team().evaluator().isEmpty()) {
      return new Judged(Verdicts.isComplete(judgement), OptionalDouble.empty());
    }
    OptionalDouble score = Scores.read(judgement);
    return new Judged(Scores.passes(judgement, team().passScore()), score);
  }

  private IterationEnded weigh(boolean saidComplete, boolean stalled) {
    List<String> reasons = new ArrayList<>();
    if (saidComplete) {
      reasons.addAll(standing.objections(team()));
      round.checks().stream()
          .filter(check -> !check.result().passed())
          .forEach(
              check ->
                  reasons.add(
                      "the check '"
                          + check.gate()
                          + "' did not pass: "
                          + check.result().summary()));
      if (reasons.isEmpty()) {
        return new IterationEnded(round.number(), Verdict.COMPLETE, reasons, false);
      }
    }
    List<MemberTurn> work = round.turns(Purpose.WORK);
    if (work.stream().noneMatch(turn -> turn.outcome() == TurnOutcome.COMPLETED)) {
      // An objection that quotes the same failure need not be said twice.
      work.stream()
          .filter(
              turn ->
                  reasons.stream()
                      .noneMatch(
                          reason -> reason.startsWith(turn.member() + " was assigned and failed")))
          .toList()
          .forEach(turn -> reasons.add(describe(turn)));
      return new IterationEnded(round.number(), Verdict.FAILED, reasons, stalled);
    }
    return new IterationEnded(
        round.number(), saidComplete ? Verdict.OVERRIDDEN : Verdict.NEEDS_WORK, reasons, stalled);
  }

  private Move ask(String member, Purpose purpose, String prompt) {
    PromptText text = new PromptText().say(prompt);
    round
        .interrupted()
        .ifPresent(turn -> text.interruption(turn, round.changers().contains(member)));
    return new Move.Ask(member, purpose, text.toString());
  }

  private Move failed(MemberTurn turn) {
    return new Move.Note(
        new IterationEnded(round.number(), Verdict.FAILED, List.of(describe(turn)), false));
  }

  private static String describe(MemberTurn turn) {
    return "the turn of " + turn.member() + " ended as " + Standing.failure(turn);
  }

  private Move conclude(IterationEnded end) {
    String last =
        end.reasons().isEmpty() ? "" : "; in the last, " + String.join("; ", end.reasons());
    if (end.verdict() == Verdict.COMPLETE) {
      return new Move.End(RunOutcome.COMPLETED, completion());
    }
    if (failures >= FAILURES_IN_A_ROW) {
      return new Move.End(RunOutcome.FAILED, failures + " iterations in a row failed" + last);
    }
    if (stalls.streak() >= STALLS_IN_A_ROW) {
      return new Move.End(
          RunOutcome.STALLED,
          stalls.streak() + " iterations in a row brought no new judgement and no new code" + last);
    }
    if (round.number() >= spec.maxIterations()) {
      String limit =
          spec.maxIterations() + (spec.maxIterations() == 1 ? " iteration" : " iterations");
      return new Move.End(
          RunOutcome.MAX_ITERATIONS, "the goal was not met within the limit of " + limit + last);
    }
    return new Move.Note(new IterationStarted(round.number() + 1));
  }

  private String completion() {
    return team().evaluator().orElse(team().orchestrator()).name()
        + " judged the goal met"
        + team().approver().map(approver -> ", " + approver + " approved").orElse("")
        + (spec.gates().isEmpty() ? ", and no check was set" : ", and every check passed");
  }
}
