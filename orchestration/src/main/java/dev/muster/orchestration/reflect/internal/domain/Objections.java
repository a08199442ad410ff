package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What stands against completing a run, in sentences for its members and its user. */
public final class Objections {
  private static final String FAILED = " was assigned and failed";

  private Objections() {}

  /** All that overrides a judge's verdict of complete. */
  public static List<String> againstJudgement(CycleState state) {
    return Stream.of(
            againstWork(state), failedChecks(state.checks()).stream(), unreadMessages(state))
        .flatMap(Function.identity())
        .toList();
  }

  /** Those that are known before the judge speaks. */
  static Stream<String> againstWork(CycleState state) {
    return againstWork(state, worker -> true);
  }

  /** The same, as far as they concern these workers. */
  public static Stream<String> againstWork(CycleState state, Predicate<String> workers) {
    // A worker on call answers for this iteration alone, so that another can take over its task.
    Stream<String> needed =
        state.workers().stream()
            .filter(workers)
            .filter(
                worker ->
                    !state.team().workersOnCall()
                        || state.isApprover(worker)
                        || !state.current().turns(worker, Purpose.WORK).isEmpty());
    return Stream.concat(
        needed.flatMap(worker -> againstWorker(worker, state).stream()), unmerged(state));
  }

  /**
   * Those in a mode with no judge, but for the gates. An orchestrator can do without some of its
   * workers, and says so; a team that has none cannot.
   */
  public static List<String> againstOnePass(CycleState state) {
    Iteration only = state.current();
    List<MemberTurn> work = only.lastWorkTurns();
    boolean nothingDone = work.stream().noneMatch(TurnReader::completed);
    List<String> reasons = new ArrayList<>();
    Stream.concat(
            work.stream()
                .filter(
                    turn -> nothingDone || !(state.hasPlanner() || only.wasStopped(turn.member()))),
            only.turns(Purpose.SUMMARY).stream())
        .filter(turn -> !TurnReader.completed(turn))
        .forEach(turn -> reasons.add(TurnReader.describe(turn)));
    boolean changed =
        state.team().members().stream().map(Member::name).anyMatch(only::changedFiles);
    // An approver is not asked about work that has failed a check, or is not merged.
    boolean spared =
        state.finalApprover().isPresent()
            && (!failedChecks(state.checks()).isEmpty() || unmerged(state).findAny().isPresent());
    if (reasons.isEmpty() && (changed || !work.isEmpty()) && !spared) {
      state.team().approver().flatMap(name -> againstWorker(name, state)).ifPresent(reasons::add);
    }
    only.review()
        .filter(report -> report.okCount() == 0)
        .ifPresent(report -> reasons.add(incomplete(report)));
    Stream.concat(unmerged(state), unreadMessages(state)).forEach(reasons::add);
    return reasons;
  }

  private static Optional<String> againstWorker(String worker, CycleState state) {
    boolean isApprover = state.isApprover(worker);
    String missing = isApprover ? ", so its approval is missing" : "";
    Optional<MemberTurn> latest = state.workTurns(worker).findFirst();
    if (latest.isEmpty()) {
      return Optional.of(worker + " was never assigned" + missing);
    }
    if (!TurnReader.completed(latest.get())
        && (isApprover || state.workTurns(worker).noneMatch(TurnReader::completed))) {
      return Optional.of(
          worker + FAILED + missing + ": its turn ended as " + TurnReader.failure(latest.get()));
    }
    if (!isApprover) {
      return Optional.empty();
    }
    if (!state.approval().isGiven(state.requiresProof())) {
      return Optional.of(worker + " did not approve in its latest turn");
    }
    String voided =
        " changed the code after " + worker + " approved, so that approval no longer counts";
    return state.approval().changedSinceBy().map(author -> author + voided);
  }

  /** These reasons, and how each worker's turn ended unless one of them has said so. */
  public static List<String> withFailedWork(List<String> reasons, Iteration iteration) {
    Stream<String> more =
        iteration.turns(Purpose.WORK).stream()
            .filter(
                turn -> reasons.stream().noneMatch(said -> said.startsWith(turn.member() + FAILED)))
            .map(TurnReader::describe);
    return Stream.concat(reasons.stream(), more).toList();
  }

  /** Each gate that has not passed, and any conflict markers. */
  public static List<String> failedChecks(CheckRound round) {
    List<String> markers = round.inspection().conflictMarkers();
    return Stream.concat(
            round.outcomes().stream()
                .filter(one -> !one.evidence().passed())
                .map(one -> "the check '" + one.evidence().name() + "' " + whyNot(one, round)),
            markers.isEmpty()
                ? Stream.empty()
                : Stream.of("conflict markers are left in " + paths(markers.stream())))
        .toList();
  }

  private static String whyNot(CheckRound.Outcome outcome, CheckRound round) {
    String summary = outcome.evidence().summary();
    String edits = paths(outcome.editsToAllow().stream().map(CheckEdit::path));
    List<String> lacking = round.inspection().notOnBranch();
    return switch (outcome.evidence().status()) {
      case FAILED_ON_CLEAN_CHECKOUT ->
          "passes in the workspace, but on a clean checkout of the branch it "
              + summary
              + "; "
              + (lacking.isEmpty()
                  ? "it needs something that git ignores or that setup does not install"
                  : "the branch lacks " + paths(lacking.stream()));
      case NEEDS_CHECK_EDITS ->
          "passes only with the team's edits to "
              + edits
              + "; with those as they were at the start it "
              + summary;
      case FLAKY -> "is flaky: on the same files it passed once, and once " + summary;
      case SETUP_FAILED -> "could not be run on a clean checkout of the branch: " + summary;
      case MISSING ->
          edits.isEmpty()
              ? "did not pass: " + summary + ", so its program is missing"
              : "cannot be run with " + edits + " as at the start, since its program is missing";
      case TIMED_OUT ->
          "did not pass"
              + (outcome.evidence().onCleanCheckout() && round.isProven()
                  ? " on a clean checkout"
                  : "")
              + (outcome.restored().isEmpty()
                  ? ""
                  : ", with " + paths(outcome.restored().stream()) + " as at the start")
              + ": "
              + summary;
      case FAILED, PASSED -> "did not pass: " + summary;
    };
  }

  private static String paths(Stream<String> paths) {
    return Excerpts.line(String.join(", ", paths.toList()), 600);
  }

  public static String incomplete(ReviewReport report) {
    return "the review is incomplete: " + report.reason();
  }

  static Stream<String> unmerged(CycleState state) {
    return state.worktrees().where(MemberWorktrees.Status::unmerged).stream()
        .map(member -> unmerged(member, state.worktrees().of(member).conflict()));
  }

  private static String unmerged(String member, Optional<MergeConflict> conflict) {
    String why =
        conflict
            .map(open -> Excerpts.line(String.join(", ", open.files()), 300))
            .map(files -> ": it has not resolved its conflict in " + files)
            .orElse("");
    return "the work of " + member + " is not merged" + why;
  }

  private static Stream<String> unreadMessages(CycleState state) {
    return state.messages().readers(state.team()).stream()
        .map(member -> "the user has sent a message that " + member + " had not read");
  }
}
