package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.reply.internal.domain.PlanReader;
import dev.muster.orchestration.reply.internal.domain.ReasoningTags;
import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import dev.muster.orchestration.reply.internal.domain.ScoreReader;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.run.domain.RunEvent.Judged;
import dev.muster.orchestration.run.domain.RunEvent.MemberTurnRequested;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** All that the cycle reads from a member's turn. */
public final class TurnReader {
  private static final int KEPT_OF_ONE = 1_000_000;
  private static final int KEPT_OF_ALL = 4_000_000;

  /** The most that any prompt quotes of one reply. */
  private static final int ALWAYS_KEPT = 40_000;

  private static final int QUESTION_LIMIT = 8000;

  private TurnReader() {}

  public static boolean completed(MemberTurn turn) {
    return turn.outcome() == TurnOutcome.COMPLETED;
  }

  /** A run with no proof asks nobody twice, so there a marker that is given stands. */
  static boolean saysYes(MemberTurn turn, boolean requiresProof) {
    return completed(turn)
        && (requiresProof
            ? ReplyMarkers.verdict(turn.text()) == ReplyMarkers.Answer.YES
            : ReplyMarkers.isComplete(turn.text()));
  }

  public static boolean leavesDoubt(MemberTurn turn) {
    return completed(turn) && ReplyMarkers.verdict(turn.text()) == ReplyMarkers.Answer.DOUBT;
  }

  /** What a member that stopped asks of the user. One that was denied a tool may do so too. */
  public static Optional<String> question(MemberTurn turn) {
    return completed(turn) || turn.outcome() == TurnOutcome.REFUSED
        ? ReplyMarkers.question(turn.text()).map(text -> Excerpts.ends(text, QUESTION_LIMIT))
        : Optional.empty();
  }

  /** How a turn fell short, such as "stalled (the agent was silent for 10m)". */
  static String failure(MemberTurn turn) {
    String reason = Excerpts.line(turn.result().reason(), 600);
    return turn.outcome().label() + (reason.isEmpty() ? "" : " (" + reason + ")");
  }

  public static String describe(MemberTurn turn) {
    return "the turn of " + turn.member() + " ended as " + failure(turn);
  }

  /** The plan in a reply, for these workers in roster order. */
  public static Plan plan(String reply, List<String> workers) {
    return plan(PlanReader.read(reply, workers), workers);
  }

  /** A run with no proof may be replayed, so it is read as it was. */
  public static Plan plan(MemberTurn turn, CycleState state) {
    return state.requiresProof()
        ? plan(turn.text(), state.workers())
        : plan(PlanReader.readExactly(turn.text(), state.workers()), state.workers());
  }

  private static Plan plan(PlanReader plan, List<String> workers) {
    return new Plan(
        workers.stream()
            .flatMap(name -> plan.task(name).map(task -> new Plan.Assignment(name, task)).stream())
            .toList(),
        plan.problems());
  }

  public static Judged judgement(MemberTurn turn, CycleState state) {
    return state.team().evaluator().isEmpty()
        ? new Judged(saysYes(turn, state.requiresProof()), OptionalDouble.empty())
        : score(
            state.requiresProof() ? ReasoningTags.without(turn.text()) : turn.text(), state.team());
  }

  private static Judged score(String reply, Team team) {
    return new Judged(ScoreReader.passes(reply, team.passScore()), ScoreReader.read(reply));
  }

  /**
   * Bounds how much a run keeps: the result without the middle of a long reply, unless the cycle
   * would read that differently. The session's history has all of it.
   */
  public static TurnResult shorten(
      TurnResult result, Team team, MemberTurnRequested turn, List<MemberTurn> earlier) {
    String whole = result.text();
    if (whole.length() <= ALWAYS_KEPT) {
      return result;
    }
    long room = KEPT_OF_ALL - earlier.stream().mapToLong(kept -> kept.text().length()).sum();
    String shorter = Excerpts.ends(whole, (int) Math.max(ALWAYS_KEPT, Math.min(KEPT_OF_ONE, room)));
    return readings(shorter, team, turn).equals(readings(whole, team, turn))
        ? result.withText(shorter)
        : result;
  }

  private static List<Object> readings(String reply, Team team, MemberTurnRequested turn) {
    List<Object> read =
        new ArrayList<>(List.of(reply.isBlank(), ReplyMarkers.question(reply).isPresent()));
    switch (turn.purpose()) {
      case PLAN -> {
        List<String> workers = team.workers().stream().map(Member::name).toList();
        read.add(gist(plan(reply, workers)));
        read.add(gist(plan(PlanReader.readExactly(reply, workers), workers)));
      }
      case JUDGE ->
          team.evaluator()
              .map(any -> List.of(score(reply, team), score(ReasoningTags.without(reply), team)))
              .ifPresent(read::add);
      case RESOLVE -> read.add(ReplyMarkers.keepsOneSide(reply));
      case REVIEW -> read.add(reply);
      case WORK -> read.add(team.member(turn.member()).orElseThrow().isReviewer() ? reply : "");
      case SUMMARY, NUDGE, MESSAGE, VERDICT, MEND -> {}
    }
    if (team.approver().equals(Optional.of(turn.member()))
        || turn.purpose() == Purpose.JUDGE
        || turn.purpose() == Purpose.VERDICT) {
      read.add(ReplyMarkers.verdict(reply));
      read.add(ReplyMarkers.isComplete(reply));
      read.add(ReplyMarkers.mentionsNeedsWork(reply));
    }
    return read;
  }

  /** A prompt leaves out the middle of a long task in any case. */
  private static List<Object> gist(Plan plan) {
    List<Object> gist = new ArrayList<>(plan.problems());
    for (Plan.Assignment given : plan.assignments()) {
      gist.add(given.worker());
      gist.add(given.task().substring(0, Math.min(given.task().length(), ALWAYS_KEPT / 4)));
    }
    return gist;
  }
}
