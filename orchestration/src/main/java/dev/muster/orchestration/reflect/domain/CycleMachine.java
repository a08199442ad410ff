package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.reflect.internal.domain.CycleState;
import dev.muster.orchestration.reflect.internal.domain.Iteration;
import dev.muster.orchestration.reflect.internal.domain.MemberWorktrees;
import dev.muster.orchestration.reflect.internal.domain.Objections;
import dev.muster.orchestration.reflect.internal.domain.TeamReviewers;
import dev.muster.orchestration.reflect.internal.domain.TurnPrompts;
import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import dev.muster.orchestration.reply.internal.domain.PlanReader;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunEvent.GateEnded;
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

/**
 * Every decision of the cycle. {@link #next} goes through an iteration's stages in order, and the
 * first that has something left to do gives the move. It keeps no note of a current stage: what is
 * left follows from the {@link CycleState}, so a run can go on from any of its events.
 */
record CycleMachine(CycleState state) implements ReflectCycle {
  private static final int PLAN_REMINDERS = 2;
  private static final int RESOLVING_TURNS = 2;
  private static final int FAILURES_IN_A_ROW = 3;
  private static final int STALLS_IN_A_ROW = 2;

  /** Git refuses a member's work once for each of its turns at most; this bounds other projects. */
  private static final int MERGE_REFUSALS = 8;

  @Override
  public Move next(Optional<String> diff) {
    if (iteration() == 0) {
      return prepare();
    }
    if (current().end().isPresent()) {
      IterationEnded end = current().end().get();
      return state.isReflecting() ? repeatOrEnd(end) : endAfterOnePass(end);
    }
    TeamReviewers reviewers = new TeamReviewers(state);
    return repeatUnfinishedTurns(diff)
        .or(this::merge)
        .or(() -> reviewers.reportIfNothingToShow().map(this::endEmptyReview))
        .or(this::plan)
        .or(() -> work(reviewers, diff))
        .orElseGet(() -> state.isReflecting() ? judge() : sumUp());
  }

  /** Before any work the gates are run, and a team of reviewers is given its change. */
  private Move prepare() {
    if (current().checks().size() < spec().gates().size()) {
      return nextCheck();
    }
    return team().onlyReviews() && state.change().isEmpty()
        ? new Move.NeedChange(TeamReviewers.CHANGE_LIMIT)
        : new Move.RecordEvent(new IterationStarted(1));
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
    if (!state.hasPlanner() || current().plan().isPresent() || orchestratorAnswered()) {
      return Optional.empty();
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

  /** Whether the orchestrator's reply is the answer itself, and no attempt at a plan. */
  private boolean orchestratorAnswered() {
    List<Plan> plans = current().plans();
    if (!state.orchestratorMayAnswer() || plans.isEmpty()) {
      return false;
    }
    MemberTurn turn = current().turns(Purpose.PLAN).get(plans.size() - 1);
    return plans.get(plans.size() - 1).problems().equals(List.of(PlanReader.NO_ATTEMPT))
        && TurnReader.completed(turn)
        && !turn.text().isBlank();
  }

  /** It ends with the merging of any reviewers' findings. */
  private Optional<Move> work(TeamReviewers reviewers, Optional<String> diff) {
    if (current().review().isPresent()) {
      return Optional.empty();
    }
    List<String> reviewing = reviewers.unfinished();
    if (!reviewing.isEmpty()) {
      return Optional.of(
          ask(spec().isParallel() ? reviewing : reviewing.subList(0, 1), Purpose.REVIEW, diff));
    }
    List<String> due =
        state.workers().stream()
            .filter(worker -> current().turns(worker, Purpose.WORK).isEmpty())
            .filter(worker -> !state.hasPlanner() || current().task(worker).isPresent())
            .limit(spec().isParallel() ? Long.MAX_VALUE : 1)
            .toList();
    if (due.isEmpty()) {
      return reviewers.report().map(this::recordFindings);
    }
    // An approver waits until the others' work is merged, since it judges that.
    List<String> others = Immutable.without(due, state::isApprover);
    return Optional.of(ask(others.isEmpty() ? due : others, Purpose.WORK, diff));
  }

  private Move recordFindings(ReviewReport report) {
    return new Move.RecordEvent(new RunEvent.FindingsMerged(iteration(), report));
  }

  /** In reflect mode: the judge speaks, and the gates are run only if it finds the goal met. */
  private Move judge() {
    if (current().judgeTurn().isEmpty()) {
      return askAfterMessages(state.judge().name(), Purpose.JUDGE);
    }
    MemberTurn turn = current().judgeTurn().get();
    if (!TurnReader.completed(turn)) {
      return failIteration(turn);
    }
    if (current().judged().isEmpty()) {
      return new Move.RecordEvent(TurnReader.judgement(turn.text(), team()));
    }
    boolean saidComplete = current().judged().get().complete();
    if (saidComplete && isCheckDue()) {
      return nextCheck();
    }
    List<String> reasons = saidComplete ? Objections.toJudgement(state) : List.of();
    if (saidComplete && reasons.isEmpty()) {
      return endIteration(IterationVerdict.COMPLETE, reasons, false);
    }
    // A team that has just been told something new has not run out of things to try.
    boolean stalled =
        state.stalls().isStalled(turn.text()) && state.messages().readersDue(team()).isEmpty();
    if (current().turns(Purpose.WORK).stream()
        .noneMatch(work -> TurnReader.completed(work) || current().wasStopped(work.member()))) {
      return endIteration(
          IterationVerdict.FAILED, Objections.withFailedWork(reasons, current()), stalled);
    }
    return endIteration(
        saidComplete ? IterationVerdict.OVERRIDDEN : IterationVerdict.NEEDS_WORK, reasons, stalled);
  }

  /** In the modes with one iteration and no judge: any summary, then the gates. */
  private Move sumUp() {
    if (team().mode() == Team.Mode.ORCHESTRATOR
        && !orchestratorAnswered()
        && current().turns(Purpose.SUMMARY).isEmpty()) {
      return askAfterMessages(team().orchestrator().name(), Purpose.SUMMARY);
    }
    List<String> readers = state.messages().readersDue(team());
    if (!readers.isEmpty()) {
      return ask(readers.get(0), Purpose.MESSAGE);
    }
    List<String> reasons = new ArrayList<>(Objections.toOnePass(state));
    if (reasons.isEmpty() && isCheckDue()) {
      return nextCheck();
    }
    reasons.addAll(Objections.failedChecks(current()));
    return endIteration(
        reasons.isEmpty() ? IterationVerdict.COMPLETE : IterationVerdict.FAILED, reasons, false);
  }

  /** If a check changed the code, passing the earlier ones proved nothing, so all are run again. */
  private boolean isCheckDue() {
    int gates = spec().gates().size();
    List<GateEnded> checks = current().checks();
    boolean again =
        current().changedByCheck()
            && checks.stream().limit(gates).allMatch(check -> check.result().passed());
    return checks.size() < (again ? 2 * gates : gates);
  }

  private Move nextCheck() {
    return new Move.Check(current().checks().size() % spec().gates().size());
  }

  private Move failIteration(MemberTurn turn) {
    return endIteration(IterationVerdict.FAILED, List.of(TurnReader.describe(turn)), false);
  }

  private Move endIteration(IterationVerdict verdict, List<String> reasons, boolean stalled) {
    return new Move.RecordEvent(new IterationEnded(iteration(), verdict, reasons, stalled));
  }

  private Move repeatOrEnd(IterationEnded end) {
    if (end.verdict() == IterationVerdict.COMPLETE) {
      return new Move.End(
          RunOutcome.COMPLETED,
          state.judge().name()
              + " judged the goal met"
              + team().approver().map(approver -> ", " + approver + " approved").orElse("")
              + (spec().gates().isEmpty() ? ", and no check was set" : ", and every check passed"));
    }
    String last =
        end.reasons().isEmpty() ? "" : "; in the last, " + String.join("; ", end.reasons());
    long failures = state.inARow(ended -> ended.verdict() == IterationVerdict.FAILED);
    if (failures >= FAILURES_IN_A_ROW) {
      return new Move.End(RunOutcome.FAILED, failures + " iterations in a row failed" + last);
    }
    long stalls = state.inARow(IterationEnded::stalled);
    if (stalls >= STALLS_IN_A_ROW) {
      return new Move.End(
          RunOutcome.STALLED,
          stalls + " iterations in a row brought no new judgement and no new code" + last);
    }
    if (iteration() >= spec().maxIterations()) {
      String limit = count(spec().maxIterations(), "iteration");
      return new Move.End(
          RunOutcome.MAX_ITERATIONS, "the goal was not met within the limit of " + limit + last);
    }
    return new Move.RecordEvent(new IterationStarted(iteration() + 1));
  }

  private Move endAfterOnePass(IterationEnded end) {
    if (end.verdict() != IterationVerdict.COMPLETE) {
      return new Move.End(RunOutcome.FAILED, String.join("; ", end.reasons()));
    }
    List<MemberTurn> work = current().lastWorkTurns();
    long done = work.stream().filter(TurnReader::completed).count();
    String lead = team().orchestrator().name();
    String summary =
        current().turns(Purpose.SUMMARY).isEmpty() ? "" : ", and " + lead + " summed up";
    return new Move.End(
        RunOutcome.COMPLETED,
        (work.isEmpty()
                ? lead + " answered by itself"
                : done + " of " + count(work.size(), "worker") + " finished" + summary)
            + (spec().gates().isEmpty() ? "" : "; every check passed")
            + current()
                .review()
                .map(review -> review.verdict().label() + ": " + review.reason())
                .map(verdict -> "; the review's verdict is " + verdict)
                .orElse(""));
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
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
      return new Move.NeedDiff(TurnPrompts.DIFF_LIMIT);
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
