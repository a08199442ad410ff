package dev.muster.orchestration;

import static dev.muster.orchestration.ScriptedTeam.BOTH;
import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.JUDGE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.PLAN;
import static dev.muster.orchestration.run.domain.RunOutcome.COMPLETED;
import static dev.muster.orchestration.run.domain.RunOutcome.FAILED;
import static dev.muster.orchestration.run.domain.RunOutcome.MAX_ITERATIONS;
import static dev.muster.orchestration.run.domain.RunOutcome.STALLED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BoundsTest extends VirtualRuns {
  @Test
  void theCallersLimitComesFirst() {
    keepChanging();
    scripted.says(JUDGE, NEEDS_WORK);
    options.maxIterations(3);
    assertEnded(run(), MAX_ITERATIONS, 3);
    assertThat(scripted.prompts(PLAN)).hasSize(3);
  }

  @Test
  void theSameJudgementIsNoStallWhileTheCodeIsNew() {
    keepChanging();
    scripted.says(JUDGE, "Not yet.");
    assertEnded(run(), MAX_ITERATIONS, 10);
    assertThat(events(RunEvent.IterationEnded.class)).noneMatch(RunEvent.IterationEnded::stalled);
  }

  @Test
  void aTeamThatSetsNoLimitHasFive() {
    keepChanging();
    scripted.says(JUDGE, NEEDS_WORK);
    assertEnded(
        run(Team.builder("plain").worker(Member.of("implementer", "")).build()), MAX_ITERATIONS, 5);
  }

  @Test
  void completingInTheLastIterationIsCompleting() {
    options.maxIterations(1);
    assertEnded(run(), COMPLETED, 1);
  }

  @Test
  void theFirstStallWarnsAndTheSecondEnds() {
    scripted.says(JUDGE, "Not yet.");
    assertEnded(run(), STALLED, 3);
    assertThat(scripted.prompt(PLAN, 2)).doesNotContain("stalled");
    assertThat(scripted.prompt(PLAN, 3)).contains("Warning: that iteration stalled");
  }

  @Test
  void blankJudgementsStallAtOnce() {
    scripted.says(JUDGE, " \n");
    assertEnded(run(), STALLED, 2);
  }

  @Test
  void stallsMustBeInARow() {
    scripted.says(JUDGE, "one", "one", "two", "two", COMPLETE);
    assertEnded(run(), COMPLETED, 5);
  }

  @Test
  void flippingBetweenTwoStatesStalls() {
    scripted
        .answers("implementer", n -> project.edit("v" + n % 2))
        .answers(JUDGE, n -> Script.says(n % 2 == 0 ? "Use tabs." : "Use spaces."));
    assertEnded(run(), STALLED, 4);
  }

  @ParameterizedTest
  @CsvSource({"5, STALLED, 7", "6, MAX_ITERATIONS, 10"})
  void fiveJudgementsAreRemembered(int period, RunOutcome outcome, int iterations) {
    scripted.answers(JUDGE, n -> Script.says("fault" + n % period));
    assertEnded(run(), outcome, iterations);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "The parser still rejects a tab that comes before any key, so two of its tests fail and nobody has explained why that happens on every platform",
        "解析器仍然拒绝出现在键之前的制表符所以两个测试失败而且没有人解释这种情况为何发生",
        "ตัวแยกวิเคราะห์ยังคงปฏิเสธแท็บที่อยู่หน้าคีย์จึงทำให้การทดสอบล้มเหลว"
      })
  void nearlyTheSameJudgementStalls(String judgement) {
    scripted.answers(JUDGE, n -> Script.says(judgement + " " + n));
    assertEnded(run(), STALLED, 3);
  }

  @Test
  void proseGetsTwoRemindersAndThenFails() {
    scripted.says(PLAN, "All is well.\n" + COMPLETE);
    RunResult result = run();
    assertEnded(result, FAILED, 1);
    assertThat(result.reason()).contains("no usable assignment after 2 reminders");
    assertThat(scripted.order()).containsExactly(PLAN, PLAN, PLAN);
    assertThat(scripted.prompts(PLAN).subList(1, 3))
        .allSatisfy(
            prompt ->
                assertThat(prompt)
                    .contains("holds no assignment", "@worker:NAME", "implementer, challenger"));
  }

  @Test
  void eachIterationHasItsOwnReminders() {
    scripted.says(PLAN, "Hm.", "Hm.", BOTH, "Hm.", "Hm.", BOTH).says(JUDGE, "More.", COMPLETE);
    assertEnded(run(), COMPLETED, 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {PLAN, JUDGE, "implementer"})
  void threeFailedIterationsInARowFailTheRun(String role) {
    scripted.plays(role, Script.empty().fail("out of credit"));
    RunResult result = run();
    assertEnded(result, FAILED, 3);
    assertThat(result.reason()).contains("3 iterations in a row failed", "out of credit");
  }

  @ParameterizedTest
  @CsvSource({"challenger,10,3", "challenger,2,2", "implementer,2,2", "plan,2,2", "judge,2,2"})
  void whatFailsEveryTimeIsTheCauseAndNotTheLimit(String role, int limit, int iterations) {
    keepChanging();
    scripted.plays(role, Script.empty().fail("bad key"));
    options.maxIterations(limit);
    RunResult result = run();
    assertEnded(result, FAILED, iterations);
    assertThat(result.reason()).contains("in a row", "bad key");
  }

  @Test
  void aGoodIterationResetsTheFailures() {
    Script down = Script.empty().fail("down");
    scripted.plays(JUDGE, down, down, Script.says("More."), down, down, Script.says(COMPLETE));
    assertEnded(run(), COMPLETED, 6);
  }

  @Test
  void anAgentThatCannotOpenFailsTheRunWithItsReason() {
    options.agent("Orchestrator", ScriptedAgent.of().failingToOpen("not logged in"));
    RunResult result = run();
    assertEnded(result, FAILED, 3);
    assertThat(result.reason()).contains("not logged in");
  }
}
