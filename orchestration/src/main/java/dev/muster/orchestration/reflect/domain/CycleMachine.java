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
import dev.muster.orchestration.reflect.internal.domain.TurnPrompts;
import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationStarted;
import dev.muster.orchestration.run.domain.RunEvent.IterationVerdict;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnRequested;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Who does what next. {@link #next} goes through an iteration's stages in order, and the first that
 * has something left to do gives the move. It keeps no note of a current stage: what is left
 * follows from the {@link CycleState}, so a run can go on from any of its events. {@link
 * CycleEndings} says how an iteration, and the run, come to an end.
 */
record CycleMachine(CycleState state) implements ReflectCycle {
  private static final int PLAN_REMINDERS = 2;
  private static final int RESOLVING_TURNS = 2;

  /** Git refuses a member's work once for each of its turns at most; this bounds other projects. */
  private static final int MERGE_REFUSALS = 8;

  @Override
  public Move next(Optional<String> diff) {
    if (iteration() == 0) {
      return prepare();
    }
    if (current().end().isPresent()) {
      return new CycleEndings(state).after(current().end().get());
    }
    TeamReviewers reviewers = new TeamReviewers(state);
    return askUser()
        .or(() -> repeatUnfinishedTurns(diff))
        .or(this::merge)
        .or(() -> reviewers.reportIfNothingToShow().map(this::endEmptyReview))
        .or(this::plan)
        .or(() -> work(reviewers, diff))
        .or(this::check)
        .or(() -> approve(diff))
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

  /** A member that asks has its turn again once the user has answered. */
  private Optional<Move> askUser() {
    List<MemberTurn> asking = state.pending().asking();
    if (asking.isEmpty() || !inFlight().isEmpty()) {
      return Optional.empty();
    }
    if (state.requiresProof() && state.standingChecks().isEmpty()) {
      return Optional.of(state.checks().inspect());
    }
    return Optional.of(CycleEndings.withQuestions(asking));
  }

  /** Turns that run at once have one purpose. */
  private Optional<Move> repeatUnfinishedTurns(Optional<String> diff) {
    if (!inFlight().isEmpty()) {
      List<String> members = inFlight().stream().map(MemberTurnRequested::member).toList();
      return Optional.of(prompt(members, inFlight().get(0).purpose(), diff));
    }
    List<MemberTurn> cutOff = state.pending().cutOff();
    List<String> members = cutOff.stream().map(MemberTurn::member).toList();
    return cutOff.stream().findFirst().map(turn -> prompt(members, turn.purpose(), diff));
  }

  /**
   * Brings isolated work onto the run's branch. All that merges cleanly goes first. The rest goes
   * back one member at a time, so that each resolves against all that was merged before it, and so
   * only once.
   */
  private Optional<Move> merge() {
    MemberWorktrees worktrees = state.worktrees();
    List<String> answered = worktrees.where(one -> one.conflict().isPresent() && one.workedOn());
    if (!answered.isEmpty()) {
      return Optional.of(catchUp(answered));
    }
    List<String> ready = worktrees.where(MemberWorktrees.Status::isReady);
    if (!ready.isEmpty()) {
      return Optional.of(nudgeThenMerge(ready));
    }
    // A conflict that an earlier iteration left waits for this one's plan, which may deal with it.
    return worktrees.inMergeOrder(worktrees.where(one -> one.conflict().isPresent())).stream()
        .filter(member -> !current().turns(Purpose.WORK).isEmpty())
        .filter(member -> mayHaveTurn(member, Purpose.RESOLVE, RESOLVING_TURNS))
        .findFirst()
        .map(member -> ask(member, Purpose.RESOLVE))
        .or(
            () ->
                worktrees.inMergeOrder(worktrees.where(MemberWorktrees.Status::refused)).stream()
                    .filter(member -> current().mergeRefusals(member) < MERGE_REFUSALS)
                    .findFirst()
                    .map(member -> catchUp(List.of(member))));
  }

  /** The radar looks first, and those who collide get one turn to make room. */
  private Move nudgeThenMerge(List<String> ready) {
    MemberWorktrees worktrees = state.worktrees();
    if (!spec().radar() || ready.size() == 1) {
      return new Move.Merge(ready);
    }
    if (!worktrees.surveyIsCurrent()) {
      return new Move.AskRadar();
    }
    List<String> colliding =
        ready.stream()
            .filter(member -> !worktrees.collisions(member).isEmpty())
            .filter(member -> mayHaveTurn(member, Purpose.NUDGE, 1))
            .toList();
    // A nudge is about the files as the radar saw them, so nobody catches up first.
    return colliding.isEmpty()
        ? new Move.Merge(worktrees.inMergeOrder(ready))
        : prompt(colliding, Purpose.NUDGE, Optional.empty());
  }

  private boolean mayHaveTurn(String member, Purpose purpose, int most) {
    return !current().wasStopped(member) && current().turns(member, purpose).size() < most;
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
      return Optional.of(ask(planner, Purpose.PLAN));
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
        ? new Move.RecordEvent(new RunEvent.PlanRead(TurnReader.plan(turn.text(), state.workers())))
        : failIteration(turn);
  }

  /** The orchestrator is spared while the workers make progress, and the user says nothing new. */
  private Optional<Plan> planToKeep() {
    return state
        .previous()
        .filter(
            last ->
                last.end()
                    .filter(end -> end.verdict() == IterationVerdict.SENT_BACK && !end.stalled())
                    .isPresent())
        .filter(last -> !last.hasMessageForTeam() && !current().hasMessageForTeam())
        .flatMap(Iteration::plan)
        .filter(
            plan -> plan.assignments().stream().anyMatch(task -> !state.isApprover(task.worker())));
  }

  /** It ends with the merging of any reviewers' findings. */
  private Optional<Move> work(TeamReviewers reviewers, Optional<String> diff) {
    if (current().review().isPresent()) {
      return Optional.empty();
    }
    List<String> reviewing = reviewers.unfinished();
    if (!reviewing.isEmpty()) {
      return Optional.of(ask(atOnce(reviewing), Purpose.REVIEW, diff));
    }
    List<String> due = state.workers().stream().filter(this::isDue).toList();
    List<String> now = atOnce(Immutable.without(due, state::isFinalApprover));
    if (now.isEmpty()) {
      boolean reviewerIsDue =
          due.stream().anyMatch(name -> team().member(name).orElseThrow().isReviewer());
      return reviewerIsDue ? Optional.empty() : reviewers.report().map(this::recordFindings);
    }
    // An approver waits until the others' work is merged, since it judges that.
    List<String> others = Immutable.without(now, state::isApprover);
    return Optional.of(ask(others.isEmpty() ? now : others, Purpose.WORK, diff));
  }

  private boolean isDue(String worker) {
    return current().turns(worker, Purpose.WORK).isEmpty()
        && (!state.hasPlanner() || current().task(worker).isPresent());
  }

  private List<String> atOnce(List<String> members) {
    return members.stream().limit(spec().isParallel() ? Long.MAX_VALUE : 1).toList();
  }

  private Move recordFindings(ReviewReport report) {
    return new Move.RecordEvent(new RunEvent.FindingsMerged(iteration(), report));
  }

  /** The work is checked before anybody is asked what they think of it. */
  private Optional<Move> check() {
    if (!state.requiresProof() || workHasFailed()) {
      return Optional.empty();
    }
    // Those with no turn to come read their messages first, since they may change the code.
    Optional<String> reader =
        state.messages().readersDue(team()).stream()
            .filter(member -> state.workers().contains(member) && !isDue(member))
            .findFirst();
    CheckRound checks = state.checks();
    return reader
        .map(member -> ask(member, Purpose.MESSAGE))
        .or(checks::next)
        .or(this::mend)
        .or(
            () ->
                checks.awaitsUser() && !hasChanceToUndo()
                    ? Optional.of(CycleEndings.withEdits(checks))
                    : Optional.empty());
  }

  /**
   * Whether so little came of the workers' turns that neither checks nor an approver can matter.
   */
  private boolean workHasFailed() {
    List<MemberTurn> work =
        Immutable.without(current().lastWorkTurns(), turn -> state.isFinalApprover(turn.member()));
    List<MemberTurn> failed =
        Immutable.without(
            work, turn -> TurnReader.completed(turn) || current().wasStopped(turn.member()));
    if (state.isReflecting() && state.finalApprover().isEmpty()) {
      return false;
    }
    return !failed.isEmpty() && (failed.size() == work.size() || !state.hasPlanner());
  }

  /** A team is told once of edits that only the user can allow. */
  private boolean hasChanceToUndo() {
    return state.isReflecting() && !state.wasToldOfEdits() && iteration() < state.iterationLimit();
  }

  /** With no further iteration, whoever last changed the code gets a turn for a failed check. */
  private Optional<Move> mend() {
    if (state.isReflecting()
        || current().turns(Purpose.MEND).size() > state.instructions()
        || Objections.failedChecks(state.checks()).isEmpty()) {
      return Optional.empty();
    }
    List<String> able =
        current().turns(state.orchestratorAnswered() ? Purpose.PLAN : Purpose.WORK).stream()
            .filter(
                turn ->
                    TurnReader.completed(turn)
                        && spec().keepsEdits(team().member(turn.member()).orElseThrow()))
            .map(MemberTurn::member)
            .filter(member -> !team().member(member).orElseThrow().isReviewer())
            .toList();
    List<String> authors = able.stream().filter(current()::changedFiles).toList();
    return (authors.isEmpty() ? able : authors)
        .stream().reduce((earlier, later) -> later).map(member -> ask(member, Purpose.MEND));
  }

  /** The approver sees only work that has passed its checks. It is asked again over any doubt. */
  private Optional<Move> approve(Optional<String> diff) {
    if (!state.requiresProof()
        || team().approver().isEmpty()
        || workHasFailed()
        || !Objections.failedChecks(state.checks()).isEmpty()) {
      return Optional.empty();
    }
    String approver = team().approver().get();
    boolean mended =
        state.approvalIsOutdated()
            && current().turns(approver, Purpose.WORK).size()
                <= current().turns(Purpose.MEND).size();
    if (isDue(approver) || (mended && !current().turns(approver, Purpose.WORK).isEmpty())) {
      return Optional.of(ask(List.of(approver), Purpose.WORK, diff));
    }
    return askAgain(approver, Purpose.WORK);
  }

  private Optional<Move> askAgain(String member, Purpose purpose) {
    return current()
        .verdictTurn(member, purpose)
        .filter(turn -> turn.purpose() == purpose && TurnReader.leavesDoubt(turn))
        .map(turn -> ask(member, Purpose.VERDICT));
  }

  /** In reflect mode. In a team with an approver, the judge speaks only if its yes would do. */
  private Move judge() {
    CycleEndings endings = new CycleEndings(state);
    String judge = state.judge().name();
    if (current().judgeTurn().isEmpty()) {
      return endings
          .withoutJudge(workHasFailed())
          .orElseGet(() -> askAfterMessages(judge, Purpose.JUDGE));
    }
    MemberTurn turn = current().judgeTurn().get();
    if (!TurnReader.completed(turn)) {
      return failIteration(turn);
    }
    List<String> objections = Objections.againstJudgement(state);
    if (current().judged().isEmpty()) {
      MemberTurn last = current().verdictTurn(judge, Purpose.JUDGE).orElse(turn);
      return askAgain(judge, Purpose.JUDGE)
          .filter(
              any -> state.requiresProof() && team().evaluator().isEmpty() && objections.isEmpty())
          .orElseGet(() -> new Move.RecordEvent(TurnReader.judgement(last, state)));
    }
    return lastChecks(objections)
        .filter(any -> current().judged().get().complete())
        .orElseGet(() -> endings.afterJudge(turn));
  }

  private Optional<Move> lastChecks(List<String> objections) {
    return state.requiresProof()
        ? state.checks().review().filter(any -> objections.isEmpty())
        : state.checks().next();
  }

  /** In the modes with one iteration and no judge: any summary, then the last gates. */
  private Move sumUp() {
    if (team().mode() == Team.Mode.ORCHESTRATOR
        && !state.orchestratorAnswered()
        && current().turns(Purpose.SUMMARY).isEmpty()) {
      return askAfterMessages(team().orchestrator().name(), Purpose.SUMMARY);
    }
    List<String> readers = state.messages().readersDue(team());
    if (!readers.isEmpty()) {
      return ask(readers.get(0), Purpose.MESSAGE);
    }
    List<String> ofWork = Objections.againstOnePass(state);
    List<String> reasons =
        Stream.concat(ofWork.stream(), Objections.failedChecks(state.checks()).stream()).toList();
    return lastChecks(reasons)
        .filter(any -> ofWork.isEmpty())
        .orElseGet(
            () ->
                endIteration(
                    reasons.isEmpty() ? IterationVerdict.COMPLETE : IterationVerdict.FAILED,
                    reasons));
  }

  private Move failIteration(MemberTurn turn) {
    return endIteration(IterationVerdict.FAILED, List.of(TurnReader.describe(turn)));
  }

  private Move endIteration(IterationVerdict verdict, List<String> reasons) {
    return new Move.RecordEvent(new IterationEnded(iteration(), verdict, reasons, false));
  }

  /** The others read their messages first, since this member's turn is the iteration's last. */
  private Move askAfterMessages(String member, Purpose purpose) {
    List<String> readers = Immutable.without(state.messages().readersDue(team()), member::equals);
    return readers.isEmpty() ? ask(member, purpose) : ask(readers.get(0), Purpose.MESSAGE);
  }

  private Move ask(String member, Purpose purpose) {
    return ask(List.of(member), purpose, Optional.empty());
  }

  /** A new turn starts from all that has been merged. */
  private Move ask(List<String> members, Purpose purpose, Optional<String> diff) {
    List<String> behind =
        members.stream().filter(member -> state.worktrees().of(member).canCatchUp()).toList();
    return behind.isEmpty() ? prompt(members, purpose, diff) : catchUp(behind);
  }

  private Move catchUp(List<String> members) {
    List<Move.CatchUp.Worktree> worktrees = new ArrayList<>();
    for (String member : members) {
      MemberWorktrees.Status status = state.worktrees().of(member);
      worktrees.add(new Move.CatchUp.Worktree(member, status.conflict(), status.oneSideMeant()));
    }
    return new Move.CatchUp(List.copyOf(worktrees));
  }

  private Move prompt(List<String> members, Purpose purpose, Optional<String> diff) {
    if (purpose == Purpose.WORK && diff.isEmpty() && members.stream().anyMatch(state::isApprover)) {
      return new Move.NeedDiff(TurnPrompts.DIFF_LIMIT, state.lastReviewed());
    }
    TurnPrompts prompts = new TurnPrompts(state);
    return new Move.Ask(
        purpose, members.stream().map(member -> prompts.turn(member, purpose, diff)).toList());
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
  public List<MemberTurnRequested> inFlight() {
    return state.pending().inFlight();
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
