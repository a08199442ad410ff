package dev.muster.orchestration.reflect.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.reflect.domain.ReflectCycle.Move;
import dev.muster.orchestration.reflect.internal.domain.CheckRound;
import dev.muster.orchestration.reflect.internal.domain.CycleState;
import dev.muster.orchestration.reflect.internal.domain.Iteration;
import dev.muster.orchestration.reflect.internal.domain.Objections;
import dev.muster.orchestration.reflect.internal.domain.TeamAnswer;
import dev.muster.orchestration.reflect.internal.domain.TurnReader;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent.IterationEnded;
import dev.muster.orchestration.run.domain.RunEvent.IterationStarted;
import dev.muster.orchestration.run.domain.RunEvent.IterationVerdict;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How an iteration ends, and whether the run then does. */
record CycleEndings(CycleState state) {
  private static final int FAILURES_IN_A_ROW = 3;
  private static final int STALLS_IN_A_ROW = 2;

  static Move withQuestions(List<MemberTurn> asking) {
    List<String> members = asking.stream().map(MemberTurn::member).toList();
    String question =
        String.join(
            "\n\n",
            asking.stream()
                .map(
                    turn ->
                        (asking.size() > 1 ? turn.member() + ": " : "")
                            + TurnReader.question(turn).orElseThrow())
                .toList());
    return new Move.Block(
        String.join(" and ", members)
            + " cannot go on without you: "
            + Excerpts.line(question, 300),
        question);
  }

  /**
   * A team with a turn to spare is first told, once, of edits that need the user. It is not if they
   * may be the user's own, which it would take back.
   */
  Optional<Move> withEdits(CheckRound checks, boolean canMend) {
    boolean mayUndo = canMend || (!isLastIteration() && !state.wasToldOfEdits());
    if (!checks.awaitsUser() || (mayUndo && !state.userChangedFiles())) {
      return Optional.empty();
    }
    String reason = String.join("; ", Objections.failedChecks(checks));
    return Optional.of(
        new Move.Block(
            reason,
            Character.toUpperCase(reason.charAt(0))
                + reason.substring(1)
                + "."
                + TeamAnswer.ofAuthor(state).map(said -> "\n\n" + said + "\n\n").orElse(" ")
                + "Do you allow these edits? If not, say what the team should do instead."));
  }

  private boolean isLastIteration() {
    return !state.isReflecting() || current().number() >= state.iterationLimit();
  }

  /** An approval outlasts its iteration, so another worker's part may still be to come. */
  boolean approvalCanMatter() {
    return !state.workHasFailed()
        && Objections.failedChecks(state.checks()).isEmpty()
        && !(state.isReflecting() && isLastIteration() && !againstOthers().isEmpty());
  }

  private List<String> againstOthers() {
    return Objections.againstWork(state, worker -> !state.isApprover(worker)).toList();
  }

  /**
   * In a team with an approver, an iteration that the judge's yes could not complete ends at once.
   */
  Optional<Move> withoutJudge() {
    if (state.finalApprover().isEmpty()) {
      return Optional.empty();
    }
    String approver = state.finalApprover().get();
    List<String> ofOthers = againstOthers();
    if (state.workHasFailed()) {
      return Optional.of(failed(ofOthers, false));
    }
    List<String> ofChecks = Objections.failedChecks(state.checks());
    List<String> reasons =
        approvalCanMatter()
            ? Objections.againstWork(state, any -> true).toList()
            : Stream.concat(ofOthers.stream(), ofChecks.stream()).toList();
    if (reasons.isEmpty()) {
      return Optional.empty();
    }
    boolean rejected =
        !state.approvedIn(current())
            && Immutable.last(current().turns(approver, Purpose.WORK), 1).stream()
                .anyMatch(TurnReader::completed);
    if (ofOthers.isEmpty() && (rejected || !ofChecks.isEmpty())) {
      return Optional.of(sendBack(reasons));
    }
    if (nothingWorked() && !current().turns(Purpose.WORK).isEmpty()) {
      return Optional.of(failed(reasons, false));
    }
    boolean asBefore =
        state.previous().flatMap(Iteration::end).stream()
            .anyMatch(last -> last.reasons().equals(reasons));
    return Optional.of(
        end(
            IterationVerdict.NEEDS_WORK,
            reasons,
            asBefore && !state.stalls().newCode() && !wasSteered()));
  }

  /** New words of objection are no progress; only new code is. */
  private Move sendBack(List<String> reasons) {
    return end(IterationVerdict.SENT_BACK, reasons, state.stalls().sentBack() && !wasSteered());
  }

  /** A team that has just been told something new has not run out of things to try. */
  private boolean wasSteered() {
    return current().hasMessage();
  }

  /** Whether the next iteration can do without a new plan. */
  static boolean keepsPlan(IterationEnded end) {
    return end.verdict() == IterationVerdict.SENT_BACK && !end.stalled();
  }

  private Move failed(List<String> reasons, boolean stalled) {
    return end(IterationVerdict.FAILED, Objections.withFailedWork(reasons, current()), stalled);
  }

  Move afterJudge(MemberTurn turn) {
    boolean saidComplete = current().judged().orElseThrow().complete();
    List<String> reasons = saidComplete ? Objections.againstJudgement(state) : List.of();
    if (saidComplete && reasons.isEmpty()) {
      return end(IterationVerdict.COMPLETE, reasons, false);
    }
    if (saidComplete
        && state.finalApprover().isPresent()
        && reasons.equals(Objections.failedChecks(state.checks()))) {
      return sendBack(reasons);
    }
    boolean stalled =
        state.stalls().isStalled(turn.text()) && state.messages().readersDue(team()).isEmpty();
    if (nothingWorked()) {
      return failed(reasons, stalled);
    }
    return end(
        saidComplete ? IterationVerdict.OVERRIDDEN : IterationVerdict.NEEDS_WORK, reasons, stalled);
  }

  private boolean nothingWorked() {
    return current().turns(Purpose.WORK).stream()
        .noneMatch(work -> TurnReader.completed(work) || current().wasStopped(work.member()));
  }

  Move end(IterationVerdict verdict, List<String> reasons, boolean stalled) {
    return new Move.RecordEvent(new IterationEnded(current().number(), verdict, reasons, stalled));
  }

  Move after(IterationEnded end) {
    Move move = state.isReflecting() ? repeatOrEnd(end) : endAfterOnePass(end);
    return move instanceof Move.End last
        ? new Move.End(last.outcome(), last.reason() + followUpCaveat())
        : move;
  }

  /** Either is right for a question, and for anything else the user must not overlook it. */
  private String followUpCaveat() {
    if (team().onlyReviews() && state.followUp().isPresent()) {
      return "; the follow-up reviewed the same change, and nothing that you have done since";
    }
    return state.followUpChangedNothing() ? "; the follow-up changed no file" : "";
  }

  private Move repeatOrEnd(IterationEnded end) {
    if (end.verdict() == IterationVerdict.COMPLETE) {
      return new Move.End(
          RunOutcome.COMPLETED,
          state.judge().name()
              + " judged the goal met"
              + team().approver().map(approver -> ", " + approver + " approved").orElse("")
              + (spec().gates().isEmpty() ? ", and no check was set" : ", and " + checksPassed()));
    }
    String last =
        end.reasons().isEmpty() ? "" : "; in the last, " + String.join("; ", end.reasons());
    long failures = state.inARow(ended -> ended.verdict() == IterationVerdict.FAILED);
    if (failures >= tooManyFailures()) {
      return new Move.End(RunOutcome.FAILED, failures + " iterations in a row failed" + last);
    }
    Optional<Move> hopeless =
        state.workers().stream().flatMap(worker -> keepsFailing(worker).stream()).findFirst();
    if (hopeless.isPresent()) {
      return hopeless.get();
    }
    long stalls = state.inARow(IterationEnded::stalled);
    if (stalls >= STALLS_IN_A_ROW) {
      return new Move.End(
          RunOutcome.STALLED,
          stalls
              + " iterations in a row brought "
              + (current().judged().isPresent() ? "no new judgement and " : "")
              + "no new code"
              + last);
    }
    if (isLastIteration()) {
      String limit = count(state.iterationLimit() - state.firstIteration() + 1, "iteration");
      return new Move.End(
          RunOutcome.MAX_ITERATIONS, "the goal was not met within the limit of " + limit + last);
    }
    return new Move.RecordEvent(new IterationStarted(current().number() + 1));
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
            + (spec().gates().isEmpty() ? "" : "; " + checksPassed())
            + current()
                .review()
                .map(review -> review.verdict().label() + ": " + review.reason())
                .map(verdict -> "; the review's verdict is " + verdict)
                .orElse(""));
  }

  private static String count(int number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** What only ever fails, as with a bad key, is the cause, and not the iteration limit. */
  private int tooManyFailures() {
    return state.requiresProof() && isLastIteration() ? 2 : FAILURES_IN_A_ROW;
  }

  private Optional<Move> keepsFailing(String worker) {
    List<MemberTurn> latest = state.workTurns(worker).limit(FAILURES_IN_A_ROW).toList();
    boolean hopeless =
        state.requiresProof()
            && latest.size() >= tooManyFailures()
            && latest.get(0).iteration() == current().number()
            && latest.stream()
                .noneMatch(
                    turn -> TurnReader.completed(turn) || turn.outcome() == TurnOutcome.ABORTED);
    return hopeless
        ? Optional.of(
            new Move.End(
                RunOutcome.FAILED,
                worker
                    + " failed "
                    + latest.size()
                    + " times in a row; "
                    + TurnReader.describe(latest.get(0))))
        : Optional.empty();
  }

  private String checksPassed() {
    CheckRound checks = state.checks();
    String changed = Excerpts.line(String.join(", ", checks.evidence().changedChecks()), 300);
    if (checks.isProven()) {
      return "every check passed on a clean checkout of the branch";
    }
    return "every check passed"
        + (spec().inPlace()
            ? " in your checkout; a run in place has no proof on a clean one"
            : " in the workspace, with no proof on a clean checkout")
        + (changed.isEmpty() ? "" : ", nor without the edits to " + changed);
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
