package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.gate.domain.Evidence;
import dev.muster.orchestration.reflect.internal.domain.CheckRound;
import dev.muster.orchestration.reflect.internal.domain.CycleState;
import dev.muster.orchestration.reflect.internal.domain.Iteration;
import dev.muster.orchestration.reflect.internal.domain.MemberWorktrees;
import dev.muster.orchestration.reflect.internal.domain.Objections;
import dev.muster.orchestration.reflect.internal.domain.TeamAnswer;
import dev.muster.orchestration.reflect.internal.domain.TeamReviewers;
import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.IterationStarted;
import dev.muster.orchestration.run.domain.RunEvent.IterationVerdict;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnRequested;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Who does what next. {@link #inIteration} goes through an iteration's stages in order, and the
 * first that has something left to do gives the move. It keeps no note of a current stage: what is
 * left follows from the {@link CycleState}, so a run can go on from any of its events. {@link
 * CycleEndings} says how an iteration, and the run, come to an end.
 */
record CycleMachine(CycleState state) implements ReflectCycle {
  private static final int PLAN_REMINDERS = 2;

  @Override
  public Move next(Optional<String> diff) {
    if (iteration() == 0) {
      return prepare();
    }
    if (iteration() < firstIteration()) {
      return new Move.RecordEvent(new IterationStarted(firstIteration()));
    }
    Move move = current().end().map(endings()::after).orElseGet(() -> inIteration(diff));
    boolean isLast = move instanceof Move.End || move instanceof Move.Block;
    // Whatever the outcome, the result says which files have changed; but in half a merge,
    // the user's could not be told from the team's.
    return isLast
            && conflictWithUser().isEmpty()
            && state.requiresProof()
            && state.standingChecks().filter(CheckRound::isInspected).isEmpty()
        ? state.checks().inspect()
        : move;
  }

  private Move inIteration(Optional<String> diff) {
    if (hasQuestion()) {
      return CycleEndings.withQuestions(state.pending().asking());
    }
    TeamReviewers reviewers = new TeamReviewers(state);
    return turns()
        .repeatUnfinished(diff)
        .or(new CycleMerges(state, turns())::next)
        .or(new CycleMerges(state, turns())::ofUsersWork)
        .or(() -> reviewers.reportIfNothingToShow().map(this::endEmptyReview))
        .or(this::plan)
        .or(() -> work(reviewers, diff))
        .or(this::check)
        .or(() -> approve(diff))
        .or(() -> mergeFindings(reviewers))
        .orElseGet(() -> state.isReflecting() ? judge() : sumUp());
  }

  /** Before any work the gates are run, and a team of reviewers is given its change. */
  private Move prepare() {
    return state
        .checks()
        .next()
        .orElseGet(
            () ->
                team().onlyReviews() && state.change().isEmpty()
                    ? new Move.NeedChange(TeamReviewers.CHANGE_LIMIT)
                    : new Move.RecordEvent(new IterationStarted(1)));
  }

  private Move endEmptyReview(ReviewReport report) {
    return current().review().isEmpty()
        ? recordFindings(report)
        : new Move.End(RunOutcome.FAILED, Objections.incomplete(report));
  }

  private Optional<Move> plan() {
    if (!state.hasPlanner() || current().plan().isPresent() || state.orchestratorAnswered()) {
      return Optional.empty();
    }
    Optional<Plan> kept = planToKeep();
    if (kept.isPresent()) {
      return Optional.of(new Move.RecordEvent(new RunEvent.PlanKept(kept.get())));
    }
    String planner = team().orchestrator().name();
    List<MemberTurn> attempts = current().turns(Purpose.PLAN);
    if (attempts.size() > current().plans().size()) {
      return Optional.of(readPlan(attempts.get(attempts.size() - 1)));
    }
    if (attempts.size() <= PLAN_REMINDERS) {
      return Optional.of(turns().ask(planner, Purpose.PLAN));
    }
    String problems = String.join("; ", current().plans().get(PLAN_REMINDERS).problems());
    return Optional.of(
        new Move.End(
            RunOutcome.FAILED,
            planner
                + " gave no usable assignment after "
                + PLAN_REMINDERS
                + " reminders: "
                + problems));
  }

  /**
   * An orchestrator that gave up over a denied tool needs a reminder, like one that wrote prose.
   */
  private Move readPlan(MemberTurn turn) {
    boolean denied = turn.outcome() == TurnOutcome.REFUSED && !turn.result().denials().isEmpty();
    return TurnReader.completed(turn) || denied
        ? new Move.RecordEvent(new RunEvent.PlanRead(TurnReader.plan(turn, state)))
        : failIteration(turn);
  }

  /** The orchestrator is spared while the workers make progress, and the user says nothing new. */
  private Optional<Plan> planToKeep() {
    return state
        .previous()
        .filter(last -> last.end().filter(CycleEndings::keepsPlan).isPresent())
        .filter(last -> !state.messages().hasUnread(team().orchestrator().name()))
        .flatMap(Iteration::plan)
        .filter(
            plan -> plan.assignments().stream().anyMatch(task -> !state.isApprover(task.worker())));
  }

  private Optional<Move> work(TeamReviewers reviewers, Optional<String> diff) {
    if (current().review().isPresent()) {
      return Optional.empty();
    }
    List<String> reviewing = reviewers.unfinished();
    if (!reviewing.isEmpty()) {
      return Optional.of(turns().ask(atOnce(reviewing), Purpose.REVIEW, diff));
    }
    List<String> due =
        atOnce(
            state.workers().stream()
                .filter(worker -> state.isDue(worker) && !state.isFinalApprover(worker))
                .toList());
    // In a run with no proof, an approver waits only until the others' work is merged.
    List<String> others = Immutable.without(due, state::isApprover);
    return due.isEmpty()
        ? Optional.empty()
        : Optional.of(turns().ask(others.isEmpty() ? due : others, Purpose.WORK, diff));
  }

  private List<String> atOnce(List<String> members) {
    return members.stream().limit(spec().isParallel() ? Long.MAX_VALUE : 1).toList();
  }

  /** The work is checked before anybody is asked what they think of it. */
  private Optional<Move> check() {
    if (!state.requiresProof() || state.workHasFailed()) {
      return Optional.empty();
    }
    CheckRound checks = state.checks();
    return readMessages()
        .or(checks::next)
        .or(() -> endings().withEdits(checks, mender(checks).isPresent()))
        .or(() -> mender(checks).map(member -> turns().ask(member, Purpose.MEND)));
  }

  /**
   * Workers with no turn to come read first, since they may change the code. Once the judge has
   * spoken, they wait for the next iteration, so that it judges what they do.
   */
  private Optional<Move> readMessages() {
    return state.messages().readersDue(team()).stream()
        .filter(member -> state.workers().contains(member) && !state.isDue(member))
        .filter(member -> current().judgeTurn().isEmpty())
        .findFirst()
        .map(member -> turns().ask(member, Purpose.MESSAGE));
  }

  /** With no further iteration, whoever last changed the code gets a turn for a failed check. */
  private Optional<String> mender(CheckRound checks) {
    if (state.isReflecting()
        || current().hasMended()
        || Objections.failedChecks(checks).isEmpty()) {
      return Optional.empty();
    }
    List<String> able =
        current().turns(state.orchestratorAnswered() ? Purpose.PLAN : Purpose.WORK).stream()
            .filter(TurnReader::completed)
            .map(turn -> team().member(turn.member()).orElseThrow())
            .filter(member -> spec().keepsEdits(member) && !member.isReviewer())
            .map(Member::name)
            .toList();
    List<String> authors = able.stream().filter(current()::changedFiles).toList();
    return Immutable.last(authors.isEmpty() ? able : authors, 1).stream().findFirst();
  }

  /**
   * The approver sees only work that could complete. It is asked again over any doubt, and if that
   * work changes before the judge has spoken.
   */
  private Optional<Move> approve(Optional<String> diff) {
    if (!state.requiresProof() || team().approver().isEmpty() || !endings().approvalCanMatter()) {
      return Optional.empty();
    }
    String approver = team().approver().get();
    boolean outdated =
        state.approvalIsOutdated()
            && !current().turns(approver, Purpose.WORK).isEmpty()
            && current().judgeTurn().isEmpty();
    return state.isDue(approver) || outdated
        ? Optional.of(turns().ask(List.of(approver), Purpose.WORK, diff))
        : turns().askAgain(approver, Purpose.WORK).filter(any -> !state.changedSinceReview());
  }

  private Optional<Move> mergeFindings(TeamReviewers reviewers) {
    return current().review().isPresent()
        ? Optional.empty()
        : reviewers.report().map(this::recordFindings);
  }

  private Move recordFindings(ReviewReport report) {
    return new Move.RecordEvent(new RunEvent.FindingsMerged(iteration(), report));
  }

  /** In reflect mode. In a team with an approver, the judge speaks only if its yes would do. */
  private Move judge() {
    String judge = state.judge().name();
    if (current().judgeTurn().isEmpty()) {
      return endings()
          .withoutJudge()
          .orElseGet(() -> turns().askAfterMessages(judge, Purpose.JUDGE));
    }
    MemberTurn turn = current().judgeTurn().get();
    if (!TurnReader.completed(turn)) {
      return failIteration(turn);
    }
    boolean couldComplete = Objections.againstJudgement(state).isEmpty();
    if (current().judged().isEmpty()) {
      MemberTurn last = current().verdictTurn(judge, Purpose.JUDGE).orElse(turn);
      return turns()
          .askAgain(judge, Purpose.JUDGE)
          .filter(any -> state.requiresProof() && team().evaluator().isEmpty() && couldComplete)
          .orElseGet(() -> new Move.RecordEvent(TurnReader.judgement(last, state)));
    }
    return lastChecks(couldComplete)
        .filter(any -> current().judged().get().complete())
        .orElseGet(() -> endings().afterJudge(turn));
  }

  /** In the modes with one iteration and no judge: any summary, then the last gates. */
  private Move sumUp() {
    if (team().mode() == Team.Mode.ORCHESTRATOR
        && !state.orchestratorAnswered()
        && current().turns(Purpose.SUMMARY).isEmpty()) {
      return turns().askAfterMessages(team().orchestrator().name(), Purpose.SUMMARY);
    }
    List<String> readers = state.messages().readersDue(team());
    if (!readers.isEmpty()) {
      return turns().ask(readers.get(0), Purpose.MESSAGE);
    }
    List<String> ofWork = Objections.againstOnePass(state);
    List<String> reasons =
        Stream.concat(ofWork.stream(), Objections.failedChecks(state.checks()).stream()).toList();
    IterationVerdict verdict =
        reasons.isEmpty() ? IterationVerdict.COMPLETE : IterationVerdict.FAILED;
    return lastChecks(reasons.isEmpty())
        .filter(any -> ofWork.isEmpty())
        .orElseGet(() -> endings().end(verdict, reasons, false));
  }

  /** Every way to complete leads through this, so none leaves a gate out. */
  private Optional<Move> lastChecks(boolean couldComplete) {
    CheckRound checks = state.checks();
    return checks.next().or(() -> checks.review().filter(any -> couldComplete));
  }

  private Move failIteration(MemberTurn turn) {
    return endings().end(IterationVerdict.FAILED, List.of(TurnReader.describe(turn)), false);
  }

  @Override
  public ReflectCycle apply(RunEvent event) {
    return new CycleMachine(state.apply(event));
  }

  @Override
  public int iteration() {
    return current().number();
  }

  @Override
  public Optional<RunEvent.FollowUpRequested> followUp() {
    return state.followUp();
  }

  @Override
  public int firstIteration() {
    return state.firstIteration();
  }

  @Override
  public List<MemberTurnRequested> inFlight() {
    return state.pending().inFlight();
  }

  @Override
  public boolean hasQuestion() {
    return !state.pending().asking().isEmpty() && inFlight().isEmpty();
  }

  @Override
  public boolean isStopping(String member) {
    return state.pending().stopping().contains(member);
  }

  @Override
  public List<String> unmerged() {
    return state.worktrees().where(MemberWorktrees.Status::unmerged);
  }

  @Override
  public Optional<MergeConflict> conflictWithUser() {
    return state.conflictWithUser();
  }

  @Override
  public List<String> withUnreadMessages() {
    return state.messages().readers(team());
  }

  @Override
  public Optional<String> refusal(RunEvent.MessageSent message) {
    return state.messages().refusal(message, team());
  }

  @Override
  public Optional<ReviewReport> review() {
    return current().review().or(() -> state.lastPlanned().flatMap(Iteration::review));
  }

  @Override
  public boolean requiresProof() {
    return state.requiresProof();
  }

  @Override
  public Evidence evidence() {
    return state.standingChecks().map(CheckRound::evidence).orElseGet(Evidence::none);
  }

  @Override
  public Optional<String> answer() {
    return TeamAnswer.of(state);
  }

  private CycleTurns turns() {
    return new CycleTurns(state);
  }

  private CycleEndings endings() {
    return new CycleEndings(state);
  }

  private Iteration current() {
    return state.current();
  }

  private RunSpec spec() {
    return state.spec();
  }

  private Team team() {
    return spec().team();
  }
}
