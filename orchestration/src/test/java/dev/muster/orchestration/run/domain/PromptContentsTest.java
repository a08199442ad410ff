package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.BROADCAST;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.ScriptedTeam;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.team.domain.Member;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What members are told of things that went badly, and how often. */
class PromptContentsTest extends ScriptedTasks {
  private static final List<TurnResult.Denial> DENIED =
      List.of(new TurnResult.Denial(ToolCall.of("1", ToolKind.EXECUTE, "make"), "no commands"));

  @Test
  void theJudgeHearsOfDenialsAndOfWhatStandsInTheWay() {
    reply("a work", said("Done.").withTools(1, DENIED));
    reply(PLAN, said(ScriptedTeam.assign("a")));
    run(spec(team(REFLECT, "a", "b")).maxIterations(1));
    assertThat(prompt(JUDGE, 1))
        .contains("It was denied 'make': no commands.", "b was never assigned");
    assertThat(finish().reason())
        .contains("limit of 1 iteration; in the last, b was never assigned");
  }

  @Test
  void aPlannerThatGaveUpOverADenialIsRemindedAndTheSecondReminderIsTheLast() {
    reply(
        PLAN,
        ended(TurnOutcome.REFUSED, "").withTools(1, DENIED),
        said("Hm."),
        said(ScriptedTeam.assign("a")));
    assertThat(run(spec(team(REFLECT, "a"))).iterations()).isEqualTo(1);
    assertThat(prompt(PLAN, 2)).doesNotContain("last reminder");
    assertThat(prompt(PLAN, 3)).contains("last reminder");
  }

  @Test
  void aPlannerWhoseJudgementFailedIsShownTheReportsAndNotThatJudgement() {
    reply("a work", said("I wrote the lexer."));
    reply(JUDGE, ended(TurnOutcome.STALLED, "Half a thought"), said(COMPLETE));
    run(spec(team(REFLECT, "a")));
    assertThat(prompt(PLAN, 2))
        .contains("I wrote the lexer.", "Still in the way", "stalled (it broke)")
        .doesNotContain("Half a thought");
  }

  @Test
  void eachFailedWorkerIsNamedOnce() {
    reply(PLAN, said(ScriptedTeam.assign("b")), said(ScriptedTeam.assign("a", "b")));
    reply("a work", ended(TurnOutcome.FAILED, ""));
    reply("b work", said("Done."), ended(TurnOutcome.STALLED, ""));
    assertThat(run(spec(team(REFLECT, "a", "b")).maxIterations(2)).reason())
        .containsOnlyOnce("ended as failed")
        .contains("a was assigned and failed", "the turn of b ended as stalled");
  }

  @Test
  void workersHearWhatTheApproverObjectedToButNotThatItApproved() {
    reply(
        "b work",
        said("Tabs crash it.\n" + ScriptedTeam.NEEDS_WORK),
        said("Fine now.\n" + COMPLETE));
    reply(JUDGE, said("One.\n" + ScriptedTeam.NEEDS_WORK), said(COMPLETE));
    run(spec(team(REFLECT, "a", "b").approver("b")));
    assertThat(prompt("a work", 2)).contains("What b said in iteration 1", "Tabs crash it.");
    assertThat(prompt("b work", 2)).doesNotContain("Tabs crash it.");
    assertThat(prompt("a work", 3)).doesNotContain("Fine now.");
  }

  @Test
  void aSilentCheckThatOncePassedIsSaidToBeBoth() {
    start(spec(team(REFLECT, "a")).gate(command("tests")));
    tell(new RunInput.Checked(until("tests 1").step(), CheckResult.fail("exited")));
    finish();
    assertThat(List.of(prompt(JUDGE, 1), prompt("a work", 2)))
        .allSatisfy(
            prompt ->
                assertThat(prompt)
                    .contains("It printed nothing.", "'tests' passed before any work"));
  }

  @Test
  void anEvaluatorWithNoToolsOnlyJudgesAndKnowsThePassMark() {
    reply("e judge", said("SCORE: 8/10"));
    run(spec(team(REFLECT, "a").evaluator(Member.of("e", "").withoutTools()).passScore(0.75)));
    assertThat(prompt("e judge", 1)).contains("You judge only.", "A score of 7.5 or more");
  }

  @ParameterizedTest
  @CsvSource({"NO_EDITS,Change no file", "READ_ONLY,You may only read files"})
  void aWorkerIsToldWhatWouldBeDenied(PermissionPolicy policy, String words) {
    run(spec(team(BROADCAST, "a")).permissions(policy));
    assertThat(prompt("a work", 1)).contains(words);
  }

  @Test
  void aMessageMustFitThePromptOfEveryMemberThatWouldHoldIt() {
    start(spec(team(REFLECT, "a", "b")));
    assertThat(refusal(new RunInput.Send(Optional.of("a"), "x".repeat(15_000)))).isEmpty();
    assertThat(refusal(new RunInput.Send(Optional.of("b"), "x".repeat(15_000)))).isEmpty();
    assertThat(refusal(new RunInput.Send(Optional.empty(), "x".repeat(5_001)))).isPresent();
    assertThat(refusal(new RunInput.Send(Optional.empty(), "x".repeat(4_900)))).isEmpty();
  }

  @Test
  void theReasonForCompletingCountsTheWorkers() {
    assertThat(run(spec(team(BROADCAST, "a"))).reason()).isEqualTo("1 of 1 worker finished");
  }
}
