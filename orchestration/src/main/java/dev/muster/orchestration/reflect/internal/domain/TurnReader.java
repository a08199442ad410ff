package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.reply.internal.domain.PlanReader;
import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import dev.muster.orchestration.reply.internal.domain.ScoreReader;
import dev.muster.orchestration.run.domain.MemberTurn;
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

  private TurnReader() {}

  public static boolean completed(MemberTurn turn) {
    return turn.outcome() == TurnOutcome.COMPLETED;
  }

  static boolean approves(MemberTurn turn) {
    return completed(turn) && ReplyMarkers.isComplete(turn.text());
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
    PlanReader plan = PlanReader.read(reply, workers);
    return new Plan(
        workers.stream()
            .flatMap(name -> plan.task(name).map(task -> new Plan.Assignment(name, task)).stream())
            .toList(),
        plan.problems());
  }

  public static Judged judgement(String reply, Team team) {
    return team.evaluator().isEmpty()
        ? new Judged(ReplyMarkers.isComplete(reply), OptionalDouble.empty())
        : new Judged(ScoreReader.passes(reply, team.passScore()), ScoreReader.read(reply));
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
    List<Object> read = new ArrayList<>(List.of(reply.isBlank()));
    switch (turn.purpose()) {
      case PLAN -> {
        Plan plan = plan(reply, team.workers().stream().map(Member::name).toList());
        read.add(plan.problems());
        // A prompt leaves out the middle of a long task in any case.
        for (Plan.Assignment given : plan.assignments()) {
          read.add(given.worker());
          read.add(given.task().substring(0, Math.min(given.task().length(), ALWAYS_KEPT / 4)));
        }
      }
      case JUDGE -> read.add(judgement(reply, team));
      case RESOLVE -> read.add(ReplyMarkers.keepsOneSide(reply));
      case REVIEW -> read.add(reply);
      case WORK -> read.add(team.member(turn.member()).orElseThrow().isReviewer() ? reply : "");
      case SUMMARY, NUDGE, MESSAGE -> {}
    }
    if (team.approver().equals(Optional.of(turn.member()))) {
      read.add(ReplyMarkers.isComplete(reply));
      read.add(ReplyMarkers.mentionsNeedsWork(reply));
    }
    return read;
  }
}
