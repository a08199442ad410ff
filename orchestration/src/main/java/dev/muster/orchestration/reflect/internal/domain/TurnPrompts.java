package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.prompt.internal.domain.Quotes;
import dev.muster.orchestration.prompt.internal.domain.TeamPrompts;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent.PlanKept;
import dev.muster.orchestration.run.domain.RunEvent.UserAnswered;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.RadarSurvey;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.panel.domain.PanelTurns;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Gives each of the {@link TeamPrompts} its values, from the cycle's state. A method fills the
 * template of its name. This says what a member is shown and how much, which is less all that its
 * {@link MemberMemory} holds; the templates say it in words.
 */
public final class TurnPrompts {
  /** The most characters of diff that an approver is shown. */
  public static final int DIFF_LIMIT = 60_000;

  private static final int TASK_LIMIT = 40_000;
  private static final int MOST_COLLISIONS = 10;

  private final CycleState state;
  private final RunSpec spec;
  private final Team team;
  private final Iteration current;
  private final TeamReviewers reviewers;
  private final TeamPrompts prompts;
  private final ReportPrompts others;

  public TurnPrompts(CycleState state) {
    this.state = state;
    spec = state.spec();
    team = spec.team();
    current = state.current();
    reviewers = new TeamReviewers(state);
    prompts = new TeamPrompts(spec.prompts());
    others = new ReportPrompts(state, prompts);
  }

  /** The diff is present only for the approver's turn on its task. */
  public Move.Ask.Turn turn(String member, Purpose purpose, Optional<String> diff) {
    Optional<PanelTurns.Ask> question =
        purpose == Purpose.WORK || purpose == Purpose.REVIEW
            ? reviewers.question(member)
            : Optional.empty();
    boolean laterPart = purpose == Purpose.REVIEW && question.orElseThrow().beginsPart();
    Optional<String> fromPanel = question.map(ask -> ask.prompt().strip());
    MemberMemory memory = laterPart ? MemberMemory.blank(state) : new MemberMemory(state, member);
    String prompt =
        switch (purpose) {
          case PLAN -> plan(memory);
          case WORK -> work(member, memory, diff, fromPanel);
          case REVIEW ->
              laterPart
                  ? work(member, memory, diff, fromPanel)
                  : (fromPanel.orElseThrow() + "\n\n" + goal("", memory.newAmendments())).strip();
          case JUDGE -> judge(memory);
          case SUMMARY -> summary(memory);
          case NUDGE -> nudge(member, memory);
          case RESOLVE -> resolve(member, memory);
          case MESSAGE -> message(member, memory);
          case MEND -> mend(member, memory);
          case VERDICT -> template("verdict").with("goal", judgesGoal(memory)).fill();
        };
    Optional<MemberTurn> cutOff = state.pending().cutOff(member);
    boolean asked = state.requiresProof() && cutOff.flatMap(TurnReader::question).isPresent();
    String whole =
        template("turn")
            .with("prompt", prompt)
            .with("mayAsk", state.requiresProof())
            .with("first", memory.isEmpty())
            .with("messages", state.messages().unreadBy(member).stream().map(Quotes::block))
            .with("interruption", cutOff.filter(any -> !asked).map(this::interruption))
            .with("answered", asked ? answered() : "")
            .fill();
    return new Move.Ask.Turn(member, whole, laterPart);
  }

  private String plan(MemberMemory memory) {
    List<Plan> attempts = current.plans();
    Stream<String> problems =
        Immutable.last(attempts, 1).stream().flatMap(plan -> plan.problems().stream());
    boolean first = !memory.has(Purpose.PLAN);
    return template("plan")
        .with("position", position())
        .with("problems", Quotes.list(problems))
        .with("workerNames", String.join(", ", state.workers()))
        .with("lastReminder", attempts.size() > 1)
        .with("goal", judgesGoal(memory))
        .with("first", first)
        .with("workers", Quotes.list(team.workers().stream().map(TurnPrompts::introduce)))
        .with("arrangement", arrangement())
        .with("completion", state.isReflecting() ? completion() : "")
        .with("routing", routing(team.orchestrator()))
        .with("changeName", Quotes.inline(reviewers.changeName()))
        .with("change", reviewers.outline().map(outline -> Quotes.block(outline, 20_000)))
        .with("iterations", others.iterationsSincePlan(memory))
        .with("checks", checks(memory).checks(false))
        .with("format", first || !attempts.isEmpty())
        .with("mayAnswer", state.orchestratorMayAnswer())
        .with("keepsPlan", state.isReflecting() && state.finalApprover().isPresent())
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

  /** The change is the review panel's prompt for a part of it, with the answer's format. */
  private String work(
      String member, MemberMemory memory, Optional<String> diff, Optional<String> change) {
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
    Optional<MemberTurn> lastWork = memory.last(Purpose.WORK);
    Optional<Iteration> rejected =
        others.rejectedSince(member, lastWork.map(MemberTurn::iteration).orElse(0));
    Optional<String> task = current.task(member);
    boolean sameTask =
        lastWork.flatMap(turn -> iteration(turn.iteration()).task(member)).equals(task);
    Optional<String> shownDiff =
        diff.filter(text -> !text.isBlank()).map(text -> Excerpts.ends(text, DIFF_LIMIT + 1000));
    Member worker = team.member(member).orElseThrow();
    boolean first = !memory.has(Purpose.WORK);
    String evidence = diff.isPresent() ? checks(memory).evidence() : "";
    return template("work")
        .with("member", member)
        .with("first", first)
        .with("broadcast", team.mode() == Team.Mode.BROADCAST)
        .with("sequential", sequential)
        .with("reflect", state.isReflecting())
        .with("position", position())
        .with("goal", workersGoal(memory))
        .with("task", task.map(text -> Quotes.inline(Excerpts.ends(text, TASK_LIMIT))))
        .with("sameTask", sameTask)
        .with("sentBack", current.last(PlanKept.class).isPresent() && diff.isEmpty())
        .with("rules", workRules(member, memory))
        .with("conflict", state.worktrees().of(member).conflict().map(this::conflict))
        .with("approver", team.approver())
        .with("rejectedIn", rejected.map(iteration -> String.valueOf(iteration.number())))
        .with(
            "rejection",
            rejected.map(iteration -> Quotes.block(others.objection(iteration), 12_000)))
        .with("previousMember", previous.map(MemberTurn::member))
        .with("previousAnswer", previous.map(turn -> ReportPrompts.said(turn, TASK_LIMIT)))
        .with("failuresSince", Quotes.list(failedSince.map(TurnReader::describe)))
        .with("reports", hearsReports ? others.reports(current, 1) : Stream.empty())
        .with(
            "checks",
            evidence.isEmpty() ? checks(memory).checks(spec.keepsEdits(worker)) : evidence)
        .with("approves", diff.isPresent())
        .with("alone", spec.approverOfOthers().isPresent() && !worker.isReviewer())
        .with("base", state.baseCommit().filter(any -> first || state.hasMergedUsersWork()))
        .with("sinceReview", state.lastReviewed().isPresent())
        .with("diff", shownDiff.map(text -> Quotes.verbatim("diff", text)))
        .with("change", change)
        .with("answersUser", team.mode() != Team.Mode.ORCHESTRATOR)
        .with("findingFormat", worker.isReviewer() ? ReviewerResult.answerFormat().strip() : "")
        .fill();
  }

  private Iteration iteration(int number) {
    return state.newestFirst().filter(one -> one.number() == number).findFirst().orElseThrow();
  }

  private String workRules(String name, MemberMemory memory) {
    if (memory.has(Purpose.WORK, Purpose.MESSAGE, Purpose.MEND)) {
      return "";
    }
    Member member = team.member(name).orElseThrow();
    PermissionPolicy policy = spec.permissions(member);
    return template("work-rules")
        .with("reviewersCopy", team.onlyReviews())
        .with("inPlace", !team.onlyReviews() && spec.inPlace())
        .with("onBranch", !team.onlyReviews() && !spec.inPlace())
        .with("keepsEdits", spec.keepsEdits(member))
        .with("takenBack", !team.onlyReviews() && policy.mayEdit() && !spec.keepsEdits(member))
        .with("ownWorktree", spec.owner(name).isPresent())
        .with("noCommands", policy == PermissionPolicy.EDITS)
        .with("noEdits", policy == PermissionPolicy.NO_EDITS)
        .with("readOnly", policy == PermissionPolicy.READ_ONLY)
        .fill();
  }

  private String judge(MemberMemory memory) {
    // An evaluator never saw the plan, and a report means little without its task.
    Stream<String> tasks =
        current.plan().orElseThrow().assignments().stream()
            .map(given -> given.worker() + ": " + Excerpts.line(given.task(), 1000));
    BigDecimal outOfTen = BigDecimal.valueOf(team.passScore()).movePointRight(1);
    return template("judge")
        .with("position", position())
        .with("goal", judgesGoal(memory))
        .with("routing", routing(state.judge()))
        .with("tasks", memory.has(Purpose.PLAN) ? "" : Quotes.list(tasks))
        .with("first", !memory.has(Purpose.JUDGE))
        .with("onCall", team.workersOnCall())
        .with("reports", others.reports(current, 1))
        .with("evidence", checks(memory).evidence())
        .with("unassigned", others.unassigned(current))
        .with("findings", current.review().map(others::findings))
        .with("objections", Quotes.list(Objections.againstWork(state)))
        .with("gates", Quotes.list(checks(memory).stillToRun()))
        .with(
            "passScore", team.evaluator().map(any -> outOfTen.stripTrailingZeros().toPlainString()))
        .fill();
  }

  private String summary(MemberMemory memory) {
    return template("summary")
        .with("goal", judgesGoal(memory))
        .with("routing", routing(team.orchestrator()))
        .with("reports", others.reports(current, 1))
        .with("evidence", checks(memory).evidence())
        .with("unassigned", others.unassigned(current))
        .with("findings", current.review().map(others::findings))
        .with("unmerged", Quotes.list(Objections.unmerged(state)))
        .fill();
  }

  private String nudge(String member, MemberMemory memory) {
    Stream<RadarSurvey.Collision> pairs = state.worktrees().collisions(member).stream();
    return template("nudge")
        .with("member", member)
        .with("goal", workersGoal(memory))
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

  private String resolve(String member, MemberMemory memory) {
    Optional<MergeConflict> own = state.worktrees().of(member).conflict();
    Optional<MergeConflict> withUser = state.conflictWithUser().filter(any -> own.isEmpty());
    return template("resolve")
        .with("member", member)
        .with("goal", workersGoal(memory))
        .with("task", current.task(member).map(task -> Quotes.block(task, 4000)))
        .with("withUser", withUser.isPresent())
        .with("conflict", withUser.or(() -> own).map(this::conflict))
        .fill();
  }

  private String conflict(MergeConflict conflict) {
    String problems = String.join("\n", conflict.problems());
    return template("conflict")
        .with("withUser", state.conflictWithUser().equals(Optional.of(conflict)))
        .with("files", Quotes.block(String.join("\n", conflict.files()), 8000))
        .with("problems", conflict.problems().isEmpty() ? "" : Quotes.block(problems, 8000))
        .with("ownCommit", conflict.own().commit().orElse(conflict.own().state()))
        .with("theirCommit", conflict.landed().commit().orElse(conflict.landed().state()))
        .fill();
  }

  private String message(String member, MemberMemory memory) {
    return template("message")
        .with("member", member)
        .with("goal", workersGoal(memory))
        .with("rules", workRules(member, memory))
        .with("conflict", state.worktrees().of(member).conflict().map(this::conflict))
        .fill();
  }

  private String mend(String member, MemberMemory memory) {
    return template("mend")
        .with("member", member)
        .with("goal", workersGoal(memory))
        .with("rules", workRules(member, memory))
        .with("checks", checks(memory).checks(true))
        .fill();
  }

  /** The user's words are among the amendments to the goal. */
  private String answered() {
    Optional<UserAnswered> answer = current.last(UserAnswered.class);
    return template("answered")
        .with("inWords", answer.filter(given -> !given.text().isBlank()).isPresent())
        .with(
            "allowsEdits",
            answer.filter(given -> given.allowsAll() || !given.allowed().isEmpty()).isPresent())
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
  private String workersGoal(MemberMemory memory) {
    return goal(
        memory.isEmpty() ? Quotes.verbatim("", spec.goal().stripTrailing()) : "",
        memory.newAmendments());
  }

  private String judgesGoal(MemberMemory memory) {
    return goal(memory.isEmpty() ? Quotes.block(spec.goal()) : "", memory.newAmendments());
  }

  private String goal(String quoted, List<String> amendments) {
    return quoted.isEmpty() && amendments.isEmpty()
        ? ""
        : template("goal")
            .with("goal", quoted)
            .with("amendments", amendments.stream().map(Quotes::block))
            .with(
                "followUp",
                state
                    .followUp()
                    .filter(asked -> amendments.contains(asked.instruction()))
                    .isPresent())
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

  private CheckPrompts checks(MemberMemory memory) {
    return new CheckPrompts(state, prompts, memory);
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
