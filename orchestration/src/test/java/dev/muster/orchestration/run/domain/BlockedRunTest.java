package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.BLOCKED;
import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.assign;
import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.BROADCAST;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.workspace.domain.CheckEdit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a run stops for its user, and how it goes on. */
class BlockedRunTest extends CheckedTasks {
  private static final String ASKS = BLOCKED + " Which port?";

  @ParameterizedTest
  @ValueSource(strings = {PLAN, "a work", "b work", JUDGE})
  void anyMemberCanAskAndHasItsTurnAgainWithTheAnswer(String turn) {
    reply(turn, said(ASKS), said(turn.equals(PLAN) ? assign("a", "b") : COMPLETE));
    RunResult blocked = run(pair().maxIterations(1));

    assertEnded(blocked, RunOutcome.BLOCKED, 1);
    assertThat(blocked.question()).contains("Which port?");
    assertThat(blocked.canBeResumed()).isTrue();
    assertThat(blocked.evidence().files()).containsExactly(CODE);
    assertThat(turns()).endsWith(turn);

    answer("8080", false);
    RunResult result = finish();
    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(result.question()).isEmpty();
    assertThat(prompt(turn, 2)).contains("8080");
    assertThat(turns()).hasSize(5);
  }

  @Test
  void aQuestionForTheMarkerAloneIsAnsweredToo() {
    reply("b work", said("Hm."));
    reply("b verdict", said(ASKS), said(COMPLETE));
    assertEnded(run(pair()), RunOutcome.BLOCKED, 1);
    answer("8080", false);

    assertEnded(finish(), RunOutcome.COMPLETED, 1);
    assertThat(prompt("b verdict", 2)).contains("8080");
  }

  @Test
  void aMarkerWithNoQuestionStillBlocks() {
    reply("a work", said(BLOCKED));
    assertThat(run(pair()).question().orElseThrow()).isNotBlank();
  }

  @Test
  void membersThatAskAtOnceAreAnsweredAtOnceAndTheOthersFinish() {
    reply("a work", said(ASKS), said("Done."));
    reply("c work", said(BLOCKED + " Which host?"), said("Done."));
    RunResult blocked = run(isolated(team(BROADCAST, "a", "b", "c")));

    assertThat(blocked.question()).contains("a: Which port?\n\nc: Which host?");
    answer("localhost:8080", false);
    until("a work");
    assertThat(awaited()).containsExactly("a work", "c work");
    assertEnded(finish(), RunOutcome.COMPLETED, 1);
    assertThat(turns()).containsOnlyOnce("b work");
  }

  @Test
  void aQuestionDoesNotWaitForAnothersUsageLimit() {
    reply("a work", said(ASKS), said("Done."));
    reply(
        "b work",
        ended(TurnOutcome.FAILED, "").withCause(new FailureCause.UsageLimit(Optional.empty())),
        said("Done."));

    assertEnded(run(isolated(team(BROADCAST, "a", "b"))), RunOutcome.BLOCKED, 1);
    answer("8080", false);
    assertEnded(finish(), RunOutcome.COMPLETED, 1);
  }

  @Test
  void aJudgeThatAskedIsNotAskedAgainOverWorkThatTheUserHasSinceBroken() {
    checks = (code, run) -> code.equals("broken") ? FAILS : CheckResult.pass();
    reply(JUDGE, said(ASKS), said(COMPLETE));
    run(pair());
    write("broken");
    answer("8080", false);

    assertEnded(finish(), RunOutcome.COMPLETED, 2);
    assertThat(turns()).endsWith("b work", JUDGE, PLAN, "a work", "b work", JUDGE);
  }

  @Test
  void withoutAnAnswerItStaysBlockedAndStoresNothing() {
    reply("a work", said(ASKS));
    RunResult blocked = run(pair());
    crash();

    assertThat(tell(new RunInput.Restart())).containsExactly(new RunEffect.Finish(blocked));
    assertThat(tell(restartWith(" "))).containsExactly(new RunEffect.Finish(blocked));
    assertThat(tell(restartWith("x".repeat(20_001))).toString()).contains("GiveUp", "at most");
    assertThat(machine.events).last().isInstanceOf(RunEvent.RunEnded.class);
  }

  @Test
  void aRunThatHasNotEndedTakesNoAnswer() {
    run(pair());
    machine.events.remove(machine.events.size() - 1);
    machine.state = RunState.initial();
    machine.events.forEach(event -> machine.state = machine.state.apply(event));

    assertThat(tell(restartWith("8080")).toString()).contains("GiveUp", "it has not ended");
  }

  private static RunInput restartWith(String text) {
    return new RunInput.Restart(
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(new RunInput.UserAnswer(text, false)));
  }

  @Test
  void aTeamIsToldOnceOfItsEditsAndThenTheUserIsAsked() {
    cheatWith(OLD_TEST);
    RunResult blocked = run(pair());

    assertEnded(blocked, RunOutcome.BLOCKED, 2);
    assertThat(turns()).containsExactly(PLAN, "a work", "a work");
    assertThat(prompt("a work", 2)).contains("old_test");
    assertThat(blocked.question().orElseThrow()).contains("old_test", "Do you allow these edits?");

    answer("", true);
    RunResult result = finish();
    assertEnded(result, RunOutcome.COMPLETED, 2);
    assertThat(turns()).endsWith("a work", "a work", "b work", JUDGE);
    assertThat(result.evidence().changedChecks()).containsExactly("old_test");
    assertThat(result.evidence().editsToAllow()).isEmpty();
  }

  @Test
  void aTeamThatTakesItsEditsBackNeedsNoUser() {
    cheatWith(OLD_TEST);
    start(pair());
    until("tests 2");
    checkEdits = List.of();

    assertEnded(finish(), RunOutcome.COMPLETED, 2);
  }

  @ParameterizedTest
  @EnumSource(names = {"REFLECT", "BROADCAST"})
  void noTeamIsToldToTakeBackWhatTheUserMayHaveWritten(Team.Mode mode) {
    start(spec(team(mode, "a")).gate(command("tests")));
    until("a work");
    tell(new RunInput.Pause());
    while (!machine.state.isPaused()) {
      answerOne();
    }
    write("with the user's test");
    cheatWith(OLD_TEST);
    tell(new RunInput.Resume());

    assertEnded(finish(), RunOutcome.BLOCKED, 1);
    assertThat(turns()).endsWith("a work");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onlyTheEditsThatAreNeededAreShownAndAllowed(boolean added) {
    CheckEdit needed = added ? NEW_FILE : OLD_TEST;
    cheatWith(needed, added ? OLD_TEST : NEW_FILE);

    assertThat(run(pair()).evidence().editsToAllow()).containsExactly(needed);
    answer("", true);
    assertThat(events(RunEvent.UserAnswered.class))
        .containsExactly(
            new RunEvent.UserAnswered("", Map.of(needed.path(), "commit-a work #2"), false));
  }

  @Test
  void allowingSomeEditsDoesNotAllowLaterOnes() {
    cheatWith(OLD_TEST);
    reply("b work", said(NEEDS_WORK), said(COMPLETE));
    run(pair());
    answer("", true);
    until("b work");
    cheatWith(NEW_FILE, OLD_TEST);
    RunResult result = finish();

    assertEnded(result, RunOutcome.BLOCKED, 3);
    assertThat(result.evidence().editsToAllow()).containsExactly(NEW_FILE);
  }

  @Test
  void aRewindTakesBackWhatWasAllowedSince() {
    cheatWith(OLD_TEST);
    run(pair());
    answer("", true);
    until(JUDGE);
    tell(new RunInput.Rewind(2, ""));

    assertEnded(finish(), RunOutcome.BLOCKED, 2);
  }

  @Test
  void aRefusalGivesTheTeamAnotherIterationEvenAtTheLimit() {
    cheatWith(OLD_TEST);
    assertEnded(run(pair().maxIterations(1)), RunOutcome.BLOCKED, 1);
    answer("No, keep the test.", false);

    assertEnded(finish(), RunOutcome.BLOCKED, 2);
    assertThat(prompt(PLAN, 2)).contains("No, keep the test.");
    assertThat(turns()).doesNotContain("b work", JUDGE);
  }

  @Test
  void editsThatWereAllowedBeforehandCostNothing() {
    cheatWith(OLD_TEST);
    RunResult result = run(pair().allowTestChanges(true));

    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(result.evidence().changedChecks()).containsExactly("old_test");
    assertThat(answered).noneMatch(task -> task.contains("without"));
  }

  @Test
  void conflictMarkersNeverCompleteUnlessTheUserAllowsThem() {
    conflictMarkers = List.of("parser");
    RunResult blocked = run(spec(team(REFLECT, "a")).allowTestChanges(true));

    assertEnded(blocked, RunOutcome.BLOCKED, 2);
    assertThat(blocked.reason()).isEqualTo("conflict markers are left in parser");
    answer("", true);
    assertEnded(finish(), RunOutcome.COMPLETED, 2);
  }

  @ParameterizedTest
  @EnumSource(names = {"BROADCAST", "SEQUENTIAL", "ORCHESTRATOR"})
  void inAModeWithOnePassTheTurnToMendIsTheOneWarning(Team.Mode mode) {
    cheatWith(OLD_TEST);
    assertEnded(run(spec(team(mode, "a")).gate(command("tests"))), RunOutcome.BLOCKED, 1);
    assertThat(turns()).endsWith("a work", "a mend");
    assertThat(prompt("a mend", 1)).contains("old_test");

    answer("No.", false);
    assertEnded(finish(), RunOutcome.BLOCKED, 1);
    answer("", true);
    assertEnded(finish(), RunOutcome.COMPLETED, 1);
  }
}
