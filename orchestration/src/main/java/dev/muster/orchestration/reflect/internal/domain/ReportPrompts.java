package dev.muster.orchestration.reflect.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.prompt.internal.domain.FindingLines;
import dev.muster.orchestration.prompt.internal.domain.Quotes;
import dev.muster.orchestration.prompt.internal.domain.TeamPrompts;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.reply.internal.domain.ReasoningTags;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationVerdict;
import dev.muster.orchestration.run.domain.RunEvent.Judged;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The parts of a prompt that say what other members said and did, and what came of it. */
final class ReportPrompts {
  private static final int REPLIES_LIMIT = 24_000;
  private static final int FOLLOW_UPS_LIMIT = 8000;
  private static final int MOST_ITERATIONS = 20;

  private final CycleState state;
  private final TeamPrompts prompts;

  ReportPrompts(CycleState state, TeamPrompts prompts) {
    this.state = state;
    this.prompts = prompts;
  }

  /** The latest that had a plan, as far back as the planner's own. They share one allowance. */
  Stream<String> iterationsSincePlan(MemberMemory memory) {
    List<Iteration> planned =
        Immutable.without(state.earlier(), one -> one.plan().isEmpty() || one.end().isEmpty());
    int since =
        memory.last(Purpose.PLAN).map(MemberTurn::iteration).orElseGet(this::lastAskedToPlan);
    List<Iteration> missed =
        Immutable.last(Immutable.without(planned, one -> one.number() < since), MOST_ITERATIONS);
    return missed.stream().map(one -> lastIteration(one, memory, missed.size()));
  }

  private int lastAskedToPlan() {
    return state.earlier().stream()
        .filter(one -> !one.plans().isEmpty() && one.plan().isPresent())
        .mapToInt(Iteration::number)
        .max()
        .orElse(0);
  }

  private String lastIteration(Iteration past, MemberMemory memory, int shares) {
    boolean latest =
        state.lastPlanned().orElseThrow().number() == past.number()
            && past.number() >= state.firstIteration();
    boolean overridden = past.judged().filter(Judged::complete).isPresent();
    Stream<String> objections =
        Stream.concat(
            past.end().orElseThrow().reasons().stream(),
            overridden || !latest ? Stream.empty() : Objections.againstWork(state));
    // An orchestrator that judged has read the reports, and knows what it said of them.
    boolean judgedIt =
        past.judged().isPresent()
            && memory
                .last(Purpose.JUDGE)
                .filter(turn -> turn.iteration() >= past.number())
                .isPresent();
    return prompts
        .template("last-iteration")
        .with("iteration", String.valueOf(past.number()))
        .with("reports", judgedIt ? Stream.empty() : reports(past, shares))
        .with("judge", state.judge().name())
        .with(
            "judgement",
            past.judgement().filter(any -> !judgedIt).map(turn -> said(turn, 8000 / shares)))
        .with("judgedIt", judgedIt)
        .with("overridden", overridden)
        .with("sentBack", past.end().orElseThrow().verdict() == IterationVerdict.SENT_BACK)
        .with("objections", Quotes.list(objections.distinct()))
        .with("findings", past.review().filter(any -> latest && !judgedIt).map(this::findings))
        .with("unassigned", latest ? unassigned(past) : "")
        .with("stalled", latest && state.inARow(IterationEnded::stalled) > 0)
        .fill();
  }

  /** That of the approver's latest review, if it objected, and this worker has not heard of it. */
  Optional<Iteration> rejectedSince(String member, int lastWorked) {
    return state
        .newestFirst()
        .skip(1)
        .filter(iteration -> !state.isApprover(member) && !objection(iteration).isBlank())
        .findFirst()
        .filter(iteration -> iteration.number() >= lastWorked && !state.approvedIn(iteration));
  }

  /** In its own words, since a planner's summary loses the details that a fix needs. */
  String objection(Iteration iteration) {
    String approver = state.team().approver().orElse("");
    return Stream.concat(
            Immutable.last(iteration.turns(approver, Purpose.WORK), 1).stream(),
            iteration.verdictTurn(approver, Purpose.WORK).stream())
        .distinct()
        .map(ReportPrompts::withoutReasoning)
        .collect(joining("\n\n"));
  }

  /** What the workers said and did. Their replies share one part of an allowance of text. */
  Stream<String> reports(Iteration iteration, int shares) {
    List<MemberTurn> work = iteration.turns(Purpose.WORK);
    List<MemberTurn> later =
        iteration.turns(Purpose.NUDGE, Purpose.RESOLVE, Purpose.MESSAGE, Purpose.MEND);
    return Stream.concat(
        work.stream().map(turn -> report(iteration, turn, REPLIES_LIMIT / shares / work.size())),
        later.stream()
            .map(turn -> followUp(turn, Math.max(100, FOLLOW_UPS_LIMIT / shares / later.size()))));
  }

  private String report(Iteration iteration, MemberTurn turn, int limit) {
    boolean completed = TurnReader.completed(turn);
    boolean approved = state.isApprover(turn.member()) && state.approvedIn(iteration);
    Stream<String> denials = turn.result().denials().stream().limit(3).map(this::denial);
    return prompts
        .template("report")
        .with("member", turn.member())
        .with("failure", completed ? "" : Quotes.inline(TurnReader.failure(turn)))
        .with("changedFiles", iteration.changedFiles(turn.member()))
        .with("denials", denials.collect(joining(" ")))
        .with("approved", approved)
        .with("rejected", completed && !approved && state.isApprover(turn.member()))
        .with("reply", said(turn, limit))
        .fill();
  }

  private String denial(TurnResult.Denial denial) {
    return prompts
        .template("denial")
        .with("call", Quotes.inline(Excerpts.line(denial.call().title(), 100)))
        .with("reason", Quotes.inline(Excerpts.line(denial.reason(), 200)))
        .fill();
  }

  private String followUp(MemberTurn turn, int limit) {
    return prompts
        .template("follow-up")
        .with("member", turn.member())
        .with("nudged", turn.purpose() == Purpose.NUDGE)
        .with("resolved", turn.purpose() == Purpose.RESOLVE)
        .with("messaged", turn.purpose() == Purpose.MESSAGE)
        .with("mended", turn.purpose() == Purpose.MEND)
        .with("failure", TurnReader.completed(turn) ? "" : turn.outcome().label())
        .with("reply", said(turn, limit))
        .fill();
  }

  String unassigned(Iteration iteration) {
    List<String> problems = iteration.plan().map(Plan::problems).orElse(List.of());
    return problems.isEmpty()
        ? ""
        : prompts
            .template("unassigned")
            .with("problems", Quotes.list(problems.stream()))
            .with("workerNames", String.join(", ", state.workers()))
            .fill();
  }

  String findings(ReviewReport report) {
    return prompts
        .template("findings")
        .with("reviewers", Quotes.list(report.reviewers().stream().map(ReportPrompts::status)))
        .with("verdict", report.verdict().label())
        .with("reason", Quotes.inline(report.reason()))
        .with("findings", Quotes.block(FindingLines.of(report, REPLIES_LIMIT)))
        .fill();
  }

  private static String status(ReviewerResult reviewer) {
    String reason =
        reviewer.reason().isBlank() ? "" : " (" + Excerpts.line(reviewer.reason(), 200) + ")";
    return reviewer.name() + ": " + reviewer.status().label() + reason;
  }

  static String said(MemberTurn turn, int limit) {
    return Quotes.block(withoutReasoning(turn), limit);
  }

  private static String withoutReasoning(MemberTurn turn) {
    return ReasoningTags.without(turn.text()).stripTrailing();
  }
}
