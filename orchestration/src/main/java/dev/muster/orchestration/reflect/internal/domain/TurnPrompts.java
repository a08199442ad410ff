package dev.muster.orchestration.reflect.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.prompt.internal.domain.FindingLines;
import dev.muster.orchestration.prompt.internal.domain.Quotes;
import dev.muster.orchestration.prompt.internal.domain.TeamPrompts;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent.GateEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.Judged;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.panel.domain.PanelTurns;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives each of the {@link TeamPrompts} its values, from the cycle's state. A method fills the
 * template of its name. This says what a member is shown and how much; the templates say it in
 * words.
 */
public final class TurnPrompts {
  /** The most characters of diff that an approver is shown. */
  public static final int DIFF_LIMIT = 60_000;

  private static final int TASK_LIMIT = 40_000;
  private static final int REPLIES_LIMIT = 24_000;
  private static final int FOLLOW_UPS_LIMIT = 8000;
  private static final int MOST_COLLISIONS = 10;

  private final CycleState state;
  private final RunSpec spec;
  private final Team team;
  private final Iteration current;
  private final TeamReviewers reviewers;
  private final TeamPrompts prompts;

  public TurnPrompts(CycleState state) {
    this.state = state;
    spec = state.spec();
    team = spec.team();
    current = state.current();
    reviewers = new TeamReviewers(state);
    prompts = new TeamPrompts(spec.prompts());
  }

  /** The diff is present only for the approver's turn on its task. */
  public Move.Ask.Turn turn(String member, Purpose purpose, Optional<String> diff) {
    Optional<PanelTurns.Ask> question =
        purpose == Purpose.WORK || purpose == Purpose.REVIEW
            ? reviewers.question(member)
            : Optional.empty();
    boolean laterPart = purpose == Purpose.REVIEW && question.orElseThrow().beginsPart();
    Optional<String> fromPanel = question.map(ask -> ask.prompt().strip());
    String prompt =
        switch (purpose) {
          case PLAN -> plan();
          case WORK -> work(member, diff, fromPanel);
          case REVIEW -> laterPart ? work(member, diff, fromPanel) : fromPanel.orElseThrow();
          case JUDGE -> judge();
          case SUMMARY -> summary();
          case NUDGE -> nudge(member);
          case RESOLVE -> resolve(member);
          case MESSAGE, MEND -> message(member);
          case VERDICT ->
              "Reply with the marker alone: "
                  + ReplyMarkers.COMPLETE
                  + " or "
                  + ReplyMarkers.NEEDS_WORK;
        };
    String whole =
        template("turn")
            .with("prompt", prompt)
            .with("messages", state.messages().unreadBy(member).stream().map(Quotes::block))
            .with("interruption", state.pending().cutOff(member).map(this::interruption))
            .fill();
    return new Move.Ask.Turn(member, whole, laterPart);
  }

  private String plan() {
    List<Plan> attempts = current.plans();
    Stream<String> problems =
        Immutable.last(attempts, 1).stream().flatMap(plan -> plan.problems().stream());
    return template("plan")
        .with("position", position())
        .with("problems", Quotes.list(problems))
        .with("workerNames", String.join(", ", state.workers()))
        .with("lastReminder", attempts.size() > 1)
        .with("goal", goal(Quotes.block(spec.goal())))
        .with("workers", Quotes.list(team.workers().stream().map(TurnPrompts::introduce)))
        .with("arrangement", arrangement())
        .with("completion", state.isReflecting() ? completion() : "")
        .with("routing", routing(team.orchestrator()))
        .with("changeName", Quotes.inline(reviewers.changeName()))
        .with("change", reviewers.outline().map(outline -> Quotes.block(outline, 20_000)))
        .with("lastIteration", state.lastPlanned().map(this::lastIteration))
        .with("checks", checks())
        .with("mayAnswer", state.orchestratorMayAnswer())
        .fill();
  }

  private static String introduce(Member worker) {
    return worker.name()
        + (worker.description().isBlank() ? "" : ": " + Excerpts.line(worker.description(), 300));
  }

  private String arrangement() {
    return template("arrangement")
        .with("oneAtATime", !spec.isParallel())
        .with("sameChange", spec.isParallel() && team.onlyReviews())
        .with("ownCopies", spec.isParallel() && !team.onlyReviews())
        .with("approver", team.approver())
        .fill();
  }

  private String completion() {
    return template("completion")
        .with("onCall", team.workersOnCall())
        .with("approver", team.approver())
        .fill();
  }

  private String lastIteration(Iteration last) {
    boolean overridden = last.judged().filter(Judged::complete).isPresent();
    Stream<String> objections =
        Stream.concat(
            last.end().orElseThrow().reasons().stream(),
            overridden ? Stream.empty() : Objections.againstWork(state));
    // An orchestrator that judged has read the reports; one that did not has seen nothing.
    boolean hasRead = team.evaluator().isEmpty() && last.judged().isPresent();
    return template("last-iteration")
        .with("iteration", String.valueOf(last.number()))
        .with("reports", hasRead ? Stream.empty() : reports(last))
        .with("judge", state.judge().name())
        .with("judgement", last.judgement().map(turn -> Quotes.block(turn.text(), 8000)))
        .with("overridden", overridden)
        .with("objections", Quotes.list(objections))
        .with("findings", last.review().map(this::findings))
        .with("unassigned", unassigned(last))
        .with("stalled", state.inARow(IterationEnded::stalled) > 0)
        .fill();
  }

  /** The change is the review panel's prompt for a part of it, with the answer's format. */
  private String work(String member, Optional<String> diff, Optional<String> change) {
    boolean sequential = team.mode() == Team.Mode.SEQUENTIAL;
    List<MemberTurn> before = current.turns(Purpose.WORK);
    boolean hearsReports =
        !sequential && !before.isEmpty() && (!spec.isParallel() || diff.isPresent());
    // In a sequence: the latest answer that is whole, and who has failed to add to it.
    Optional<MemberTurn> previous =
        before.stream()
            .filter(turn -> sequential && TurnReader.completed(turn))
            .reduce((a, b) -> b);
    Stream<MemberTurn> failedSince =
        before.stream()
            .skip(sequential ? previous.map(before::indexOf).orElse(-1) + 1 : before.size());
    // The orchestrator's summary of a review loses the details that a fix needs.
    Optional<MemberTurn> rejection =
        state.lastPlanned().stream()
            .flatMap(last -> last.turns(Purpose.WORK).stream())
            .filter(turn -> state.isApprover(turn.member()) && !turn.member().equals(member))
            .filter(
                turn ->
                    !state.approvedIn(state.lastPlanned().orElseThrow()) && !turn.text().isBlank())
            .findFirst();
    Optional<String> task = current.task(member).map(text -> Excerpts.ends(text, TASK_LIMIT));
    Optional<String> shownDiff =
        diff.filter(text -> !text.isBlank()).map(text -> Excerpts.ends(text, DIFF_LIMIT + 1000));
    boolean reviews = team.member(member).orElseThrow().isReviewer();
    return template("work")
        .with("member", member)
        .with("broadcast", team.mode() == Team.Mode.BROADCAST)
        .with("sequential", sequential)
        .with("reflect", state.isReflecting())
        .with("position", position())
        .with("goal", workersGoal())
        .with("task", task.map(Quotes::inline))
        .with("rules", workRules(member))
        .with("conflict", state.worktrees().of(member).conflict().map(this::conflict))
        .with("approver", team.approver())
        .with("rejectedIn", rejection.map(turn -> String.valueOf(turn.iteration())))
        .with("rejection", rejection.map(turn -> Quotes.block(turn.text(), 12_000)))
        .with("previousMember", previous.map(MemberTurn::member))
        .with("previousAnswer", previous.map(turn -> Quotes.block(turn.text(), TASK_LIMIT)))
        .with("failuresSince", Quotes.list(failedSince.map(TurnReader::describe)))
        .with("reports", hearsReports ? reports(current) : Stream.empty())
        .with("checks", checks())
        .with("approves", diff.isPresent())
        .with("diff", shownDiff.map(text -> Quotes.verbatim("diff", text)))
        .with("change", change)
        .with("findingFormat", reviews ? ReviewerResult.answerFormat().strip() : "")
        .fill();
  }

  private String workRules(String member) {
    PermissionPolicy policy = spec.permissions(team.member(member).orElseThrow());
    return template("work-rules")
        .with("reviewersCopy", team.onlyReviews())
        .with("inPlace", !team.onlyReviews() && spec.inPlace())
        .with("onBranch", !team.onlyReviews() && !spec.inPlace())
        .with("ownWorktree", spec.owner(member).isPresent())
        .with("noCommands", policy == PermissionPolicy.EDITS)
        .with("noEdits", policy == PermissionPolicy.NO_EDITS)
        .with("readOnly", policy == PermissionPolicy.READ_ONLY)
        .fill();
  }

  private String judge() {
    // An evaluator never saw the plan, and a report means little without its task.
    Stream<String> tasks =
        current.plan().orElseThrow().assignments().stream()
            .map(given -> given.worker() + ": " + Excerpts.line(given.task(), 1000));
    BigDecimal outOfTen = BigDecimal.valueOf(team.passScore()).movePointRight(1);
    return template("judge")
        .with("position", position())
        .with("goal", goal(Quotes.block(spec.goal())))
        .with("routing", routing(state.judge()))
        .with("tasks", Quotes.list(tasks))
        .with("onCall", team.workersOnCall())
        .with("reports", reports(current))
        .with("unassigned", unassigned(current))
        .with("findings", current.review().map(this::findings))
        .with("objections", Quotes.list(Objections.againstWork(state)))
        .with("gates", Quotes.list(spec.gates().stream().map(RunSpec.Check::label)))
        .with(
            "passScore", team.evaluator().map(any -> outOfTen.stripTrailingZeros().toPlainString()))
        .fill();
  }

  private String summary() {
    return template("summary")
        .with("goal", goal(Quotes.block(spec.goal())))
        .with("routing", routing(team.orchestrator()))
        .with("reports", reports(current))
        .with("unassigned", unassigned(current))
        .with("findings", current.review().map(this::findings))
        .with("unmerged", Quotes.list(Objections.unmerged(state)))
        .fill();
  }

  private String nudge(String member) {
    Stream<RadarSurvey.Collision> pairs = state.worktrees().collisions(member).stream();
    return template("nudge")
        .with("member", member)
        .with("goal", workersGoal())
        .with("collisions", pairs.limit(MOST_COLLISIONS).map(pair -> collision(member, pair)))
        .fill();
  }

  private String collision(String member, RadarSurvey.Collision pair) {
    List<String> order = state.worktrees().inMergeOrder(List.of(pair.memberA(), pair.memberB()));
    return template("collision")
        .with("other", pair.memberA().equals(member) ? pair.memberB() : pair.memberA())
        .with("places", Quotes.block(String.join("\n", pair.places())))
        .with("first", order.get(0).equals(member))
        .fill();
  }

  private String resolve(String member) {
    return template("resolve")
        .with("member", member)
        .with("goal", workersGoal())
        .with("task", current.task(member).map(task -> Quotes.block(task, 4000)))
        .with("conflict", state.worktrees().of(member).conflict().map(this::conflict))
        .fill();
  }

  private String conflict(MergeConflict conflict) {
    String problems = String.join("\n", conflict.problems());
    return template("conflict")
        .with("files", Quotes.block(String.join("\n", conflict.files()), 8000))
        .with("problems", conflict.problems().isEmpty() ? "" : Quotes.block(problems, 8000))
        .with("ownCommit", conflict.own().commit().orElse(conflict.own().state()))
        .with("theirCommit", conflict.landed().commit().orElse(conflict.landed().state()))
        .fill();
  }

  private String message(String member) {
    return template("message")
        .with("member", member)
        .with("goal", workersGoal())
        .with("rules", workRules(member))
        .with("conflict", state.worktrees().of(member).conflict().map(this::conflict))
        .fill();
  }

  private String interruption(MemberTurn turn) {
    boolean byHost = turn.outcome() == TurnOutcome.INTERRUPTED;
    boolean limited = turn.usageLimit().isPresent();
    // An agent may have given its provider's notice as its whole answer.
    boolean saidNothing =
        turn.text().isBlank() || (limited && turn.result().reason().contains(turn.text().strip()));
    return template("interruption")
        .with("byHost", byHost)
        .with("byUsageLimit", !byHost && limited)
        .with("byUser", !byHost && !limited)
        .with("work", turn.purpose() == Purpose.WORK)
        .with("changedFiles", current.changedFiles(turn.member()))
        .with("reply", saidNothing ? "" : Quotes.block(turn.text(), 4000))
        .fill();
  }

  /** Word for word, since a goal may be about the markers, and no worker is the judge. */
  private String workersGoal() {
    return goal(Quotes.verbatim("", spec.goal().stripTrailing()));
  }

  private String goal(String quoted) {
    return template("goal")
        .with("goal", quoted)
        .with("amendments", state.messages().forTeam().stream().map(Quotes::block))
        .fill();
  }

  private String routing(Member reader) {
    String routing = team.routing().isBlank() ? "" : Excerpts.ends(team.routing(), 20_000);
    return template("routing")
        .with("routing", Quotes.inline(routing).strip())
        .with("tools", reader.tools())
        .with("dispatches", reader.equals(team.orchestrator()))
        .fill();
  }

  /** What the workers said and did. Their replies share one allowance of text. */
  private Stream<String> reports(Iteration iteration) {
    List<MemberTurn> work = iteration.turns(Purpose.WORK);
    List<MemberTurn> later = iteration.turns(Purpose.NUDGE, Purpose.RESOLVE, Purpose.MESSAGE);
    return Stream.concat(
        work.stream().map(turn -> report(iteration, turn, REPLIES_LIMIT / work.size())),
        later.stream().map(turn -> followUp(turn, Math.max(100, FOLLOW_UPS_LIMIT / later.size()))));
  }

  private String report(Iteration iteration, MemberTurn turn, int limit) {
    boolean completed = TurnReader.completed(turn);
    boolean approved = state.isApprover(turn.member()) && state.approvedIn(iteration);
    Stream<String> denials = turn.result().denials().stream().limit(3).map(this::denial);
    return template("report")
        .with("member", turn.member())
        .with("failure", completed ? "" : Quotes.inline(TurnReader.failure(turn)))
        .with("changedFiles", iteration.changedFiles(turn.member()))
        .with("denials", denials.collect(joining(" ")))
        .with("approved", approved)
        .with("rejected", completed && !approved && state.isApprover(turn.member()))
        .with("reply", Quotes.block(turn.text(), limit))
        .fill();
  }

  private String denial(TurnResult.Denial denial) {
    return template("denial")
        .with("call", Quotes.inline(Excerpts.line(denial.call().title(), 100)))
        .with("reason", Quotes.inline(Excerpts.line(denial.reason(), 200)))
        .fill();
  }

  private String followUp(MemberTurn turn, int limit) {
    return template("follow-up")
        .with("member", turn.member())
        .with("nudged", turn.purpose() == Purpose.NUDGE)
        .with("resolved", turn.purpose() == Purpose.RESOLVE)
        .with("messaged", turn.purpose() == Purpose.MESSAGE)
        .with("failure", TurnReader.completed(turn) ? "" : turn.outcome().label())
        .with("reply", Quotes.block(turn.text(), limit))
        .fill();
  }

  private String unassigned(Iteration iteration) {
    List<String> problems = iteration.plan().map(Plan::problems).orElse(List.of());
    return problems.isEmpty()
        ? ""
        : template("unassigned")
            .with("problems", Quotes.list(problems.stream()))
            .with("workerNames", String.join(", ", state.workers()))
            .fill();
  }

  private String findings(ReviewReport report) {
    return template("findings")
        .with("reviewers", Quotes.list(report.reviewers().stream().map(TurnPrompts::status)))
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

  private String checks() {
    if (state.baseline().isEmpty()) {
      return "";
    }
    List<GateEnded> last = state.lastChecks().orElseThrow().inWorkspace();
    Stream<GateEnded> before =
        last.get(0).iteration() == 0 ? Stream.empty() : state.baseline().stream();
    return template("checks")
        .with("results", last.stream().map(this::checkResult))
        .with("beforeWork", Quotes.list(before.map(this::checkBefore)))
        .fill();
  }

  private String checkResult(GateEnded check) {
    CheckResult result = check.result();
    return template("check-result")
        .with("iteration", check.iteration() == 0 ? "" : String.valueOf(check.iteration()))
        .with("gate", Quotes.inline(check.gate()))
        .with("passed", result.passed())
        .with("summary", Quotes.inline(result.summary()))
        .with("output", result.output().isBlank() ? "" : Quotes.block(result.output()))
        .fill();
  }

  private String checkBefore(GateEnded check) {
    return template("check-before")
        .with("gate", Quotes.inline(check.gate()))
        .with("passed", check.result().passed())
        .fill();
  }

  private String position() {
    if (!state.isReflecting()) {
      return "the only iteration";
    }
    int limit = state.iterationLimit();
    return "iteration "
        + current.number()
        + (limit == RunSpec.NO_LIMIT ? "" : " of at most " + limit);
  }

  private TeamPrompts.Values template(String name) {
    return prompts.template(name);
  }
}
