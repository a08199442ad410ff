package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.assign;
import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.BROADCAST;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.ScriptedTeam;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Nobody has a turn whose answer cannot matter. */
class SparedTurnsTest extends CheckedTasks {
  private void rejects(int times) {
    List<TurnResult> replies = new ArrayList<>();
    for (int n = 1; n <= times; n++) {
      replies.add(said("Objection " + n + ".\n" + NEEDS_WORK));
    }
    replies.add(said(COMPLETE));
    reply("b work", replies.toArray(TurnResult[]::new));
  }

  @Test
  void anApprovalInTheFifthIterationTakesTwelveTurns() {
    rejects(4);
    assertEnded(run(pair()), RunOutcome.COMPLETED, 5);
    assertThat(turns()).hasSize(12).containsOnlyOnce(PLAN, JUDGE);
  }

  @Test
  void aFailedCheckGoesStraightBack() {
    checks = (code, run) -> run.iteration() == 1 ? FAILS : CheckResult.pass();
    assertEnded(run(pair()), RunOutcome.COMPLETED, 2);
    assertThat(turns()).containsExactly(PLAN, "a work", "a work", "b work", JUDGE);
  }

  @Test
  void aTeamWithNoApproverKeepsItsCycle() {
    checks = (code, run) -> run.iteration() == 1 ? FAILS : CheckResult.pass();
    assertEnded(run(spec(team(REFLECT, "a")).gate(command("tests"))), RunOutcome.COMPLETED, 2);
    assertThat(turns()).containsExactly(PLAN, "a work", JUDGE, PLAN, "a work", JUDGE);
  }

  @Test
  void objectionsInNewWordsStallAndThePlannerGetsOneChance() {
    edits.clear();
    rejects(9);
    assertEnded(run(pair()), RunOutcome.STALLED, 3);
    assertThat(turns())
        .containsExactly(PLAN, "a work", "b work", "a work", "b work", PLAN, "a work", "b work");
  }

  @Test
  void codeThatFlipsBetweenTwoStatesStallsThoughNobodyJudges() {
    edits.clear();
    rejects(9);
    start(pair());
    for (int iteration = 1; iteration <= 4; iteration++) {
      until("a work");
      write("v" + iteration % 2);
      answerOne();
    }
    assertEnded(finish(), RunOutcome.STALLED, 4);
  }

  @Test
  void anApproverAndAJudgeThatTakeTurnsToObjectStall() {
    edits.clear();
    reply("b work", said(NEEDS_WORK), said(COMPLETE), said(NEEDS_WORK), said(COMPLETE));
    reply(JUDGE, said(NEEDS_WORK));
    assertEnded(run(pair()), RunOutcome.STALLED, 4);
  }

  @ParameterizedTest
  @CsvSource({",2", "orchestrator,2", "a,1"})
  void aMessageThatThePlannerMustReadBringsANewPlan(String member, int plans) {
    rejects(1);
    start(pair());
    until("b work");
    tell(new RunInput.Send(Optional.ofNullable(member), "Keep spaces too."));

    assertEnded(finish(), RunOutcome.COMPLETED, 2);
    assertThat(turns()).filteredOn(PLAN::equals).hasSize(plans);
  }

  @Test
  void theApproverIsSparedWhenTheWorkHasFailed() {
    reply("a work", ended(TurnOutcome.FAILED, ""), said("Done."));
    assertEnded(run(pair()), RunOutcome.COMPLETED, 2);
    assertThat(turns()).containsExactly(PLAN, "a work", PLAN, "a work", "b work", JUDGE);
  }

  @Test
  void andInALastIterationThatAnotherWorkerHasMissed() {
    reply(PLAN, said(assign("a", "b")));
    RunResult result = run(spec(team(REFLECT, "a", "b", "c").approver("b")).maxIterations(1));

    assertThat(result.reason()).endsWith("in the last, c was never assigned");
    assertThat(turns()).containsExactly(PLAN, "a work");
  }

  @ParameterizedTest
  @CsvSource({
    "b work, b verdict, " + COMPLETE + ", COMPLETED",
    "b work, b verdict, " + NEEDS_WORK + ", MAX_ITERATIONS",
    "b work, b verdict, Looks good., MAX_ITERATIONS",
    "orchestrator judge, orchestrator verdict, " + COMPLETE + ", COMPLETED",
    "orchestrator judge, orchestrator verdict, Looks good., MAX_ITERATIONS"
  })
  void doubtIsPutToItsAuthorOnceAndIsNeverAYes(
      String turn, String again, String marker, RunOutcome outcome) {
    reply(turn, said("Looks good."));
    reply(again, said(marker));

    assertEnded(run(pair().maxIterations(1)), outcome, 1);
    assertThat(turns()).containsSequence(turn, again).containsOnlyOnce(again);
  }

  @Test
  void aJudgeWhoseYesWouldBeOverriddenIsNotAskedAgain() {
    checks = (code, run) -> FAILS;
    reply(JUDGE, said("Looks good."));
    run(spec(team(REFLECT, "a")).gate(command("tests")).maxIterations(1));
    assertThat(turns()).containsExactly(PLAN, "a work", JUDGE);
  }

  @ParameterizedTest
  @EnumSource(names = {"BROADCAST", "SEQUENTIAL", "ORCHESTRATOR"})
  void inOnePassTheAuthorGetsOneTurnToMendACheck(Team.Mode mode) {
    edits.add("a mend");
    checks = (code, run) -> code.contains("mend") ? CheckResult.pass() : FAILS;
    RunResult result = run(spec(team(mode, "a", "b", "c").approver("b")).gate(command("tests")));

    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(result.reason()).startsWith("3 of 3 workers finished");
    assertThat(turns()).containsSequence("a work", "c work", "a mend", "b work");
  }

  @Test
  void andNoMore() {
    checks = (code, run) -> FAILS;
    RunResult result = run(spec(team(BROADCAST, "a", "b").approver("b")).gate(command("tests")));

    assertThat(result.reason()).isEqualTo("the check 'tests' did not pass: exited with code 1");
    assertThat(turns()).containsExactly("a work", "a mend");
  }

  @Test
  void anEarlierAnswerBuysNoSecondMend() {
    checks = (code, run) -> FAILS;
    reply("a work", said(ScriptedTeam.BLOCKED + " Which port?"), said("Done."));
    run(spec(team(BROADCAST, "a")).gate(command("tests")));
    answer("8080", false);

    assertEnded(finish(), RunOutcome.FAILED, 1);
    assertThat(turns()).containsOnlyOnce("a mend");
  }

  @Test
  void aMendAfterThePanelGoesBackToTheApprover() {
    edits.add("a mend");
    checks = (code, run) -> code.contains("mend") ? CheckResult.pass() : FAILS;
    RunResult result =
        run(spec(team(BROADCAST, "a", "b").approver("b")).gate(RunSpec.Check.REVIEW));

    assertThat(result.reason()).startsWith("2 of 2 workers finished");
    assertThat(turns()).containsExactly("a work", "b work", "a mend", "b work");
  }

  @Test
  void aPassThatUnmergedWorkHasLostHasNoFurtherTurn() {
    conflicts.put("a", 9);
    checks = (code, run) -> FAILS;
    RunResult result =
        run(isolated(team(BROADCAST, "a", "b").approver("b")).gate(command("tests")));

    assertThat(result.reason()).startsWith("the work of a is not merged");
    assertThat(turns()).containsExactly("a work");
  }

  @Test
  void findingsAreKeptThoughAReviewingApproverIsSpared() {
    checks = (code, run) -> FAILS;
    reply("a work", said("NO_FINDINGS"));
    Team.Builder reviewers =
        Team.builder("Reviewers")
            .mode(BROADCAST)
            .worker(Member.of("a", "").asReviewer())
            .worker(Member.of("b", "").asReviewer())
            .approver("b");

    assertThat(run(spec(reviewers).gate(command("tests"))).teamReview()).isPresent();
  }
}
