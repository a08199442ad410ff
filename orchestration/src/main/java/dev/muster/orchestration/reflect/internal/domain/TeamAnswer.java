package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.reply.internal.domain.ReasoningTags;
import dev.muster.orchestration.reply.internal.domain.ReplyMarkers;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the team's last word to its user. */
public final class TeamAnswer {
  private static final int REASON_LIMIT = 1000;

  private TeamAnswer() {}

  public static Optional<String> of(CycleState state) {
    Stream<MemberTurn> orchestrators =
        state
            .current()
            .turns(state.orchestratorAnswered() ? Purpose.PLAN : Purpose.SUMMARY)
            .stream();
    return orchestrators
        .filter(turn -> TurnReader.completed(turn) && turn.iteration() >= state.firstIteration())
        .reduce((earlier, later) -> later)
        .map(TeamAnswer::said)
        .or(
            () ->
                state
                    .sinceFollowUp()
                    .map(iteration -> reports(state, iteration))
                    .filter(text -> !text.isBlank())
                    .findFirst());
  }

  /** What the member that last changed files has last said of its work, under its name. */
  public static Optional<String> ofAuthor(CycleState state) {
    return state.authors().stream()
        .limit(1)
        .flatMap(
            author ->
                state
                    .sinceFollowUp()
                    .flatMap(
                        one ->
                            Immutable.last(one.turns(author, Purpose.WORK, Purpose.MEND), 1)
                                .stream()))
        .filter(turn -> TurnReader.completed(turn) && !said(turn).isEmpty())
        .findFirst()
        .map(turn -> turn.member() + " said: " + Excerpts.ends(said(turn), REASON_LIMIT));
  }

  /**
   * In a sequence, each answer builds on the one before. An approver only speaks of the others'.
   */
  private static String reports(CycleState state, Iteration iteration) {
    List<MemberTurn> work =
        iteration.lastWorkTurns().stream()
            .filter(turn -> TurnReader.completed(turn) && !said(turn).isEmpty())
            .filter(turn -> !state.spec().approverOfOthers().equals(Optional.of(turn.member())))
            .toList();
    if (work.size() == 1 || (!work.isEmpty() && state.team().mode() == Team.Mode.SEQUENTIAL)) {
      return said(work.get(work.size() - 1));
    }
    return String.join(
        "\n\n", work.stream().map(turn -> "## " + turn.member() + "\n\n" + said(turn)).toList());
  }

  private static String said(MemberTurn turn) {
    return ReplyMarkers.withoutVerdict(ReasoningTags.without(turn.text()));
  }
}
