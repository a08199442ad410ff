package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.BLOCKED;
import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.ScriptedTeam;
import dev.muster.orchestration.workspace.domain.Inspection;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A scripted member is told what its conversation lacks, and no more. */
class LaterPromptsTest extends ScriptedTasks {
  private static final String GOAL = "Accept tabs";
  private static final String RULES = "Work only in the current folder";

  private final RunSpec.Builder pair = spec(team(REFLECT, "a", "b").approver("b"));

  @BeforeEach
  void theApproverObjectsTwice() {
    edits.add("a work");
    inspection =
        (code, allowed) -> new Inspection(List.of(), List.of(), List.of(), List.of(), true);
    reply("a work", said("Report one."), said("Report two."), said("Report three."));
    reply(
        "b work",
        said("<think>Or is it me?</think>Tabs crash it.\n" + NEEDS_WORK),
        said("Spaces crash it.\n" + NEEDS_WORK),
        said(COMPLETE));
  }

  @Test
  void aWorkerThatIsSentBackGetsTheLatestObjectionAndNothingThatItHas() {
    run(pair);
    assertThat(prompt("a work", 1)).contains(GOAL, RULES, "The task of a.");
    assertThat(prompt("a work", 2))
        .contains("The work was sent back", "Tabs crash it.", "the team's answer")
        .doesNotContain(GOAL, RULES, "The task of a.", "Or is it me?");
    assertThat(prompt("a work", 3)).contains("Spaces crash it.").doesNotContain("Tabs crash it.");
  }

  @Test
  void theApproverIsGivenTheBaseOnceAndThenWhatChangedSinceItsReview() {
    run(pair);
    assertThat(prompt("b work", 1))
        .contains("git diff commit-start", "since the run began", "Your changes are not kept")
        .doesNotContain("committed for you");
    assertThat(prompt("b work", 2))
        .contains("since your last review", "Report two.", COMPLETE, NEEDS_WORK)
        .doesNotContain(GOAL, RULES, "Report one.", "The task of b.");
  }

  @Test
  void everyPromptOffersToStopAndAsk() {
    reply(JUDGE, said("Hm."));
    reply("orchestrator verdict", said(COMPLETE));
    run(pair);
    assertThat(machine.effects)
        .filteredOn(RunEffect.TakeTurn.class::isInstance)
        .hasSize(9)
        .allSatisfy(
            turn -> assertThat(((RunEffect.TakeTurn) turn).prompt()).containsOnlyOnce(BLOCKED));
  }

  @Test
  void aTurnThatFailedMayNotHaveArrivedSoAllIsSaidAgain() {
    reply("a work", ended(TurnOutcome.FAILED, ""), said("Done."));
    run(pair);
    assertThat(prompt("a work", 2)).contains(GOAL, RULES, "The task of a.");
  }

  @Test
  void aConversationThatMayHaveLostItsStartIsToldAllAgain() {
    reply("a work", said("Done.").withTools(60, List.of()), said("Done."));
    run(pair);
    assertThat(prompt("a work", 2)).contains(GOAL, RULES, "The task of a.", "Tabs crash it.");
    assertThat(prompt("a work", 3)).doesNotContain(GOAL);
  }

  @Test
  void whatARewindTookBackIsSaidAgain() {
    start(pair);
    until(JUDGE);
    tell(new RunInput.Rewind(1, ""));
    finish();
    assertThat(prompt("a work", 4)).contains(GOAL, RULES, "The task of a.");
    assertThat(prompt(PLAN, 2)).contains(GOAL, "## Your workers");
  }

  @Test
  void eachMemberGetsAMessageToTheTeamOnceWhateverItsTurnIsFor() {
    reply("b work", said("Hm."), said(COMPLETE));
    reply("b verdict", said(NEEDS_WORK));
    start(pair);
    until("b work");
    tell(new RunInput.Send(Optional.empty(), "Keep spaces too."));
    finish();
    assertThat(List.of(prompt("b verdict", 1), prompt(PLAN, 2), prompt("a work", 2)))
        .allSatisfy(prompt -> assertThat(prompt).contains("Keep spaces too.").doesNotContain(GOAL));
    assertThat(List.of(prompt("b work", 2), prompt(JUDGE, 1)))
        .allSatisfy(prompt -> assertThat(prompt).doesNotContain("Keep spaces too."));
  }

  @Test
  void thePlannerHearsOfEveryIterationThatItMissedAndOfEachOnce() {
    edits.clear();
    reply(
        PLAN,
        said(ScriptedTeam.assign("a", "b")),
        said("Hm."),
        said(ScriptedTeam.assign("a", "b")));
    run(pair);
    assertThat(prompt(PLAN, 2))
        .containsSubsequence(
            "iteration 1",
            "Report one.",
            "Tabs crash it.",
            "The work was sent back",
            "iteration 2",
            "Report two.",
            "Spaces crash it.",
            "that iteration stalled");
    assertThat(prompt(PLAN, 3)).doesNotContain("Report one.", "Report two.");
  }

  @Test
  void aMemberWhoseQuestionWasAnsweredIsToldSo() {
    reply("a work", said(BLOCKED + " How wide is a tab?"), said("Done."));
    assertThat(run(pair).outcome()).isEqualTo(RunOutcome.BLOCKED);
    crash();
    tell(
        new RunInput.Restart(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.of(new RunInput.UserAnswer("Eight.", false))));
    answerOne();
    finish();
    assertThat(prompt("a work", 2))
        .contains("The user has answered", "Eight.")
        .doesNotContain("interrupted", GOAL, RULES);
    assertThat(prompt("a work", 3)).doesNotContain("The user has answered", "Eight.");
  }
}
