package dev.muster.orchestration.reflect.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Bounds how much of its members' answers a run keeps. Their sessions' histories have all of them.
 */
public final class LongAnswers {
  private static final int ONE = 1_000_000;
  private static final int ALL = 4_000_000;

  /** The most that any prompt quotes of one answer. */
  private static final int ALWAYS_KEPT = 40_000;

  private LongAnswers() {}

  /** The result without the middle of a long answer, unless the run would read that differently. */
  public static TurnResult shorten(
      TurnResult result, Team team, RunEvent.MemberTurnRequested turn, List<MemberTurn> earlier) {
    String whole = result.text();
    if (whole.length() <= ALWAYS_KEPT) {
      return result;
    }
    long room = ALL - earlier.stream().mapToLong(kept -> kept.text().length()).sum();
    String shorter = Excerpts.ends(whole, (int) Math.max(ALWAYS_KEPT, Math.min(ONE, room)));
    return reading(shorter, team, turn).equals(reading(whole, team, turn))
        ? result.withText(shorter)
        : result;
  }

  /** All that the cycle decides from this answer. */
  private static List<Object> reading(String text, Team team, RunEvent.MemberTurnRequested turn) {
    List<Object> read = new ArrayList<>(List.of(text.isBlank()));
    switch (turn.purpose()) {
      case PLAN -> {
        Plan plan = Plan.read(text, team.workers().stream().map(Member::name).toList());
        read.add(plan.problems());
        // A prompt leaves out the middle of a long task in any case.
        plan.assignments()
            .forEach(
                task ->
                    read.add(
                        task.worker()
                            + task.task()
                                .substring(0, Math.min(task.task().length(), ALWAYS_KEPT / 4))));
      }
      case JUDGE -> read.add(Judging.read(team, text));
      case RESOLVE -> read.add(MergePrompts.keepsOneSide(text));
      case REVIEW -> read.add(text);
      case WORK -> {
        if (team.member(turn.member()).orElseThrow().isReviewer()) {
          read.add(text);
        }
      }
      case SUMMARY, NUDGE, MESSAGE -> {}
    }
    if (team.approver().equals(Optional.of(turn.member()))) {
      read.add(Verdicts.isComplete(text));
      read.add(text.toUpperCase(Locale.ROOT).contains(Verdicts.NEEDS_WORK));
    }
    return read;
  }
}
