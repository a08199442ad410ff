package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessagesTest extends VirtualRuns {
  private static final Duration LONG = Duration.ofSeconds(20);

  private static Script slowly(String text) {
    return Script.empty().pause(LONG).say(text);
  }

  /** A run whose first slow turn is under way. */
  private Run midway(Team team) {
    Run run = start(team, GOAL);
    time.advance(Duration.ofSeconds(1));
    return run;
  }

  @Test
  void aMessageToTheTeamIsInEveryLaterPrompt() {
    scripted.plays("implementer", slowly("Written."));
    Run run = midway(TEAM);

    time.await(run.send("Keep spaces too. " + ScriptedTeam.COMPLETE));

    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompt("challenger", 1)).contains("Keep spaces too.");
    assertThat(scripted.prompt(ScriptedTeam.JUDGE, 1))
        .contains("Keep spaces too. (completion marker)");
  }

  @Test
  void aMessageToAMemberGoesWithItsNextTurnAndToNobodyElse() {
    scripted.plays("implementer", slowly("Written."));
    Run run = midway(TEAM);

    time.await(run.send("Challenger", "Try CRLF."));

    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(scripted.order())
        .containsExactly(ScriptedTeam.PLAN, "implementer", "challenger", ScriptedTeam.JUDGE);
    assertThat(scripted.prompt("challenger", 1)).contains("Try CRLF.");
    assertThat(scripted.prompt(ScriptedTeam.JUDGE, 1)).doesNotContain("Try CRLF.");
  }

  @Test
  void aMemberWithNoTurnComingGetsOneAndItsChangeVoidsTheApproval() {
    scripted
        .plays(
            "implementer",
            Script.says("Written."),
            project.edit("renamed"),
            Script.says("Nothing to do."))
        .plays(
            "challenger",
            slowly(ScriptedTeam.COMPLETE),
            Script.says(ScriptedTeam.NEEDS_WORK),
            Script.says(ScriptedTeam.COMPLETE));
    Run run = midway(TEAM);

    time.await(run.send("implementer", "Rename it."));

    assertEnded(finish(run), RunOutcome.COMPLETED, 2);
    assertThat(String.join(" ", scripted.order()))
        .isEqualTo(
            "plan implementer challenger implementer challenger implementer challenger judge");
    assertThat(scripted.prompt("implementer", 2)).contains("Rename it.");
    assertThat(scripted.prompt("implementer", 3)).doesNotContain("Rename it.");
    assertThat(scripted.prompt("challenger", 2)).contains("Wrote renamed.", "+renamed");
  }

  @Test
  void aWorkerThatIsWrittenToWhileTheJudgeSpeaksIsJudgedAgain() {
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a"))
        .plays("a", Script.says("Written."), project.edit("renamed"))
        .plays(ScriptedTeam.JUDGE, slowly(ScriptedTeam.COMPLETE));
    Run run = midway(ScriptedTeam.team(Team.Mode.REFLECT, "a").build());

    time.await(run.send("a", "Rename it."));

    assertEnded(finish(run), RunOutcome.COMPLETED, 2);
    assertThat(scripted.prompt(ScriptedTeam.JUDGE, 2)).contains("Wrote renamed.");
  }

  @Test
  void aVerdictThatDidNotKnowOfAMessageIsOverridden() {
    scripted.plays(ScriptedTeam.JUDGE, slowly(ScriptedTeam.COMPLETE));
    Run run = midway(TEAM);

    time.await(run.send("And document it."));

    assertEnded(finish(run), RunOutcome.COMPLETED, 2);
    assertThat(scripted.prompt(ScriptedTeam.PLAN, 2)).contains("And document it.", "had not read");
  }

  @ParameterizedTest
  @CsvSource({"BROADCAST,a b a b", "SEQUENTIAL,a b b", "ORCHESTRATOR,plan a b sum"})
  void aLateMessageIsReadInEveryMode(Team.Mode mode, String order) {
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b"))
        .says("a", "A.")
        .plays("b", slowly("B."))
        .says(ScriptedTeam.SUM, "Both.");
    Run run = midway(ScriptedTeam.team(mode, "a", "b").build());

    time.await(run.send("In French."));

    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(String.join(" ", scripted.order())).isEqualTo(order);
    assertThat(scripted.agent().requests())
        .last()
        .satisfies(request -> assertThat(request.prompt().text()).contains("In French."));
  }

  @Test
  void badMessagesAreRefusedAndAnUnreadOneIsNamed() {
    scripted.plays("implementer", slowly("Written."));
    Run run = midway(TEAM);

    assertThatThrownBy(() -> run.send(" ")).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> run.send("nobody", "Hello"))
        .hasMessageContaining("unknown member 'nobody'");
    assertThatThrownBy(() -> time.await(run.send("x".repeat(20_001))))
        .hasMessageContaining("at most 20000 characters");
    time.await(run.send("challenger", "Hello"));
    run.cancel();

    assertThat(finish(run).notices())
        .containsExactly("the run ended before challenger could read your message");
    assertThatThrownBy(() -> time.await(run.send("Late")))
        .hasMessageContaining("the run has ended");
  }

  @Test
  void aStoppedWorkerKeepsItsTextAndTheRunGoesOn() {
    scripted.plays("a", Script.says("Half").hang()).says("b", "B.");
    Run run = midway(ScriptedTeam.team(Team.Mode.BROADCAST, "a", "b").build());

    assertThat(time.await(run.stop("b"))).isFalse();
    assertThat(time.await(run.stop("a"))).isTrue();

    RunResult result = finish(run);
    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(result.reason()).isEqualTo("1 of 2 workers finished");
    assertThat(result.turns())
        .extracting(MemberTurn::outcome, MemberTurn::text)
        .containsExactly(tuple(TurnOutcome.ABORTED, "Half"), tuple(TurnOutcome.COMPLETED, "B."));
  }

  @Test
  void aStoppedWorkerHasNotHadItsSuccessfulTurn() {
    scripted.plays("implementer", Script.empty().hang(), Script.says("Written."));
    Run run = midway(TEAM);

    time.await(run.stop("implementer"));

    assertEnded(finish(run), RunOutcome.COMPLETED, 2);
    assertThat(verdicts())
        .containsExactly(RunEvent.IterationVerdict.NEEDS_WORK, RunEvent.IterationVerdict.COMPLETE);
    assertThat(scripted.prompt(ScriptedTeam.PLAN, 2))
        .contains("implementer was assigned and failed");
  }

  @Test
  void aStoppedPlannerIsAskedAgainWithWhatItWasTold() {
    scripted.plays(ScriptedTeam.PLAN, Script.empty().hang(), Script.says(ScriptedTeam.BOTH));
    Run run = midway(TEAM);

    time.await(run.send("orchestrator", "Plan less."));
    time.await(run.stop("orchestrator"));

    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompt(ScriptedTeam.PLAN, 2))
        .contains("Plan less.", "the user stopped you");
  }

  @Test
  void aMessageToAnIdleTeamStartsARunInItsModeAndTheNextJoinsIt() {
    scripted.plays("a", slowly("A."));
    Team team = ScriptedTeam.team(Team.Mode.BROADCAST, "a").build();

    Run run = muster().send(team, "First.");
    time.advance(Duration.ofSeconds(1));
    assertThat(muster().send(team, "Second.").id()).isEqualTo(run.id());
    run.cancel();
    Run next = muster().send(team, "Third.");

    assertThat(run.await().outcome()).isEqualTo(RunOutcome.CANCELLED);
    assertEnded(finish(next), RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompt("a", 2)).contains("Third.").doesNotContain("First.", "Second.");
  }

  @Test
  void anApproverCanTakeItsApprovalBackInAnswerToAMessage() {
    scripted.plays(
        "challenger",
        slowly(ScriptedTeam.COMPLETE),
        Script.says(ScriptedTeam.NEEDS_WORK),
        Script.says(ScriptedTeam.COMPLETE));
    Run run = midway(TEAM);

    time.await(run.send("challenger", "Check the login too."));

    assertEnded(finish(run), RunOutcome.COMPLETED, 2);
  }

  @Test
  void aTurnThatFailsHasNotReadItsMessage() {
    scripted
        .plays("implementer", slowly("Written."))
        .plays(
            "challenger",
            Script.empty().fail("no quota"),
            Script.says("Noted."),
            Script.says(ScriptedTeam.COMPLETE));
    Run run = midway(TEAM);
    time.await(run.send("challenger", "Try CRLF."));

    assertEnded(finish(run), RunOutcome.COMPLETED, 2);
    assertThat(scripted.prompts("challenger"))
        .extracting(prompt -> prompt.contains("Try CRLF."))
        .containsExactly(true, true, false);
  }

  @ParameterizedTest
  @CsvSource({"BROADCAST,FAILED,1", "ORCHESTRATOR,FAILED,1", "REFLECT,STALLED,3"})
  void aMessageThatCannotBeReadIsTriedOnceAnIterationAndPreventsCompletion(
      Team.Mode mode, RunOutcome outcome, int iterations) {
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a", "b"), ScriptedTeam.assign("b"))
        .plays("a", Script.says("A."), Script.empty().fail("no quota"))
        .plays("b", slowly("B."))
        .says(ScriptedTeam.SUM, "Both.");
    Run run = midway(ScriptedTeam.team(mode, "a", "b").build());
    time.await(run.send("a", "In French."));

    RunResult result = finish(run);

    assertEnded(result, outcome, iterations);
    assertThat(result.reason()).contains("a message that a had not read");
    assertThat(result.notices()).contains("the run ended before a could read your message");
    assertThat(scripted.prompts("a")).hasSize(1 + iterations);
  }

  @Test
  void aStoppedTurnIsNotGivenItsMessageAgain() {
    scripted.plays("a", slowly("A.")).plays("b", Script.empty().hang());
    Run run = midway(ScriptedTeam.team(Team.Mode.BROADCAST, "a", "b").build());
    time.await(run.send("b", "In French."));
    time.advance(LONG);
    time.await(run.stop("b"));

    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(scripted.order()).containsExactly("a", "b");
  }
}
