package dev.muster.orchestration.reflect.internal.domain;

import dev.muster.orchestration.reply.internal.domain.ReasoningTags;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.MemberTurn.Purpose;
import dev.muster.orchestration.team.domain.Team;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the team's last word to its user. */
public final class TeamAnswer {
  private TeamAnswer() {}

  public static Optional<String> of(CycleState state) {
    Stream<MemberTurn> orchestrators =
        state
            .current()
            .turns(state.orchestratorAnswered() ? Purpose.PLAN : Purpose.SUMMARY)
            .stream();
    return orchestrators
        .filter(TurnReader::completed)
        .reduce((earlier, later) -> later)
        .map(TeamAnswer::said)
        .or(
            () ->
                state
                    .newestFirst()
                    .map(iteration -> reports(state, iteration))
                    .filter(text -> !text.isBlank())
                    .findFirst());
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
    return ReasoningTags.without(turn.text()).strip();
  }
}
