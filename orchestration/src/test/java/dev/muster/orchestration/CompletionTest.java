package dev.muster.orchestration;

import static dev.muster.orchestration.ScriptedTeam.BOTH;
import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.JUDGE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.PLAN;
import static dev.muster.orchestration.run.domain.RunEvent.IterationVerdict.OVERRIDDEN;
import static dev.muster.orchestration.run.domain.RunOutcome.COMPLETED;
import static dev.muster.orchestration.run.domain.RunOutcome.MAX_ITERATIONS;
import static dev.muster.orchestration.run.domain.RunOutcome.STALLED;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.StopReason;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompletionTest extends VirtualRuns {
  private static final String IMPLEMENTER_ONLY = "@worker:implementer\nWrite it.";
  private static final Team NO_APPROVER =
      ScriptedTeam.team(Team.Mode.REFLECT, "implementer", "challenger").build();

  @Test
  void completesWhenAllAgree() {
    keepChanging();
    RunResult result = run();
    assertEnded(result, COMPLETED, 1);
    assertThat(result.reason())
        .isEqualTo("orchestrator judged the goal met, challenger approved, and no check was set");
    assertThat(result.changed()).isTrue();
    assertThat(result.turns())
        .extracting(MemberTurn::member)
        .containsExactly("orchestrator", "implementer", "challenger", "orchestrator");
  }

  @Test
  void aWorkerThatWasNeverAssignedIsNamed() {
    scripted.says(PLAN, IMPLEMENTER_ONLY, BOTH);
    assertEnded(run(), COMPLETED, 2);
    assertThat(scripted.order())
        .containsExactly(PLAN, "implementer", PLAN, "implementer", "challenger", JUDGE);
    assertThat(scripted.prompt(PLAN, 2)).contains("challenger was never assigned");
  }

  @Test
  void inATeamWithNoApproverTheJudgeIsToldAndOverridden() {
    scripted.says(PLAN, IMPLEMENTER_ONLY, BOTH);
    assertEnded(run(NO_APPROVER), COMPLETED, 2);
    assertThat(verdicts()).startsWith(OVERRIDDEN);
    assertThat(scripted.prompt(JUDGE, 1)).contains("challenger was never assigned");
    assertThat(scripted.prompt(PLAN, 2)).contains("overridden", "challenger was never assigned");
  }

  @Test
  void anApprovalDoesNotExcuseAnotherWorker() {
    scripted.says(PLAN, "@worker:challenger\nLook.", BOTH);
    assertEnded(run(), COMPLETED, 2);
    assertThat(scripted.prompt(PLAN, 2)).contains("implementer was never assigned");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Tabs crash it.\n" + NEEDS_WORK,
        "Tabs crash it.",
        "Tabs crash it. No " + COMPLETE + " from me."
      })
  void theApproversObjectionGoesStraightToTheWorkers(String objection) {
    scripted.says("challenger", objection, COMPLETE);
    assertEnded(run(), COMPLETED, 2);
    assertThat(events(RunEvent.IterationEnded.class).get(0).reasons())
        .containsExactly("challenger did not approve in its latest turn");
    assertThat(scripted.order())
        .filteredOn(role -> !role.equals(ScriptedTeam.VERDICT))
        .containsExactly(PLAN, "implementer", "challenger", "implementer", "challenger", JUDGE);
    assertThat(scripted.prompt("implementer", 2)).contains("Tabs crash it.");
  }

  @Test
  void onlyTheApproversLatestTurnCounts() {
    scripted.says("challenger", COMPLETE, "On second thoughts, no.").says(JUDGE, "More.", COMPLETE);
    options.maxIterations(2);
    assertEnded(run(), MAX_ITERATIONS, 2);
  }

  @Test
  void aChangeAfterTheApprovalVoidsIt() {
    keepChanging();
    scripted
        .says(PLAN, BOTH, IMPLEMENTER_ONLY, "@worker:challenger\nLook again.")
        .says(JUDGE, "More.", COMPLETE);
    assertEnded(run(), COMPLETED, 3);
    assertThat(scripted.prompt(PLAN, 3))
        .contains("implementer changed the code after challenger approved");
  }

  @Test
  void aTurnThatChangesNothingLeavesTheApproval() {
    scripted.says(PLAN, BOTH, IMPLEMENTER_ONLY).says(JUDGE, "More.", COMPLETE);
    assertEnded(run(), COMPLETED, 2);
  }

  @Test
  void anApproversChangeThatTheProjectCannotTakeBackIsCheckedAndReported() {
    scripted.plays("challenger", project.write("tidied").say(COMPLETE));
    options.gate(gate(n -> completedFuture(CheckResult.pass())));
    RunResult result = run();
    assertEnded(result, COMPLETED, 1);
    assertThat(events(RunEvent.GateEnded.class))
        .extracting(RunEvent.GateEnded::iteration)
        .containsExactly(0, 1, 1);
    assertThat(result.notices()).singleElement().asString().contains("did not take that back");
  }

  @Test
  void aChangeByTheJudgeVoidsTheApprovalAndIsReported() {
    scripted.plays(JUDGE, project.write("meddled").say(COMPLETE));
    options.maxIterations(1);
    RunResult result = run();
    assertEnded(result, MAX_ITERATIONS, 1);
    assertThat(result.reason()).contains("orchestrator changed the code after challenger approved");
    assertThat(result.notices())
        .containsExactly("files changed during a turn of orchestrator, which may use no tools");
  }

  static Stream<Arguments> failures() {
    Script approves = Script.says(COMPLETE);
    return Stream.of(
        Arguments.of(approves.hang(), "stalled"),
        Arguments.of(approves.die("it crashed"), "failed"),
        Arguments.of(approves.fail("rate limit"), "failed"),
        Arguments.of(approves.stop(StopReason.REFUSED), "refused"));
  }

  @ParameterizedTest
  @MethodSource("failures")
  void aTurnThatFailedIsNotCountedWhateverItSaid(Script failure, String outcome) {
    scripted.plays("challenger", failure, Script.says(COMPLETE));
    assertEnded(run(), COMPLETED, 2);
    assertThat(scripted.prompts(JUDGE)).hasSize(1);
    assertThat(scripted.prompt(PLAN, 2))
        .contains("challenger was assigned and failed", "ended as " + outcome)
        .doesNotContain("never assigned", "It approved");
  }

  @Test
  void aMentionOfTheSentinelIsNoVerdict() {
    scripted.says(JUDGE, "I cannot give " + COMPLETE + " yet.", COMPLETE);
    assertEnded(run(), COMPLETED, 2);
    assertThat(verdicts()).startsWith(RunEvent.IterationVerdict.NEEDS_WORK);
  }

  @Test
  void anOverriddenIterationIsStillSavedAndCanStall() {
    scripted.says(PLAN, IMPLEMENTER_ONLY).plays("implementer", project.edit("v1"));
    assertEnded(run(NO_APPROVER), STALLED, 3);
    assertThat(verdicts()).containsExactly(OVERRIDDEN, OVERRIDDEN, OVERRIDDEN);
    assertThat(events(RunEvent.WorkSaved.class)).hasSize(9);
    assertThat(project.saves()).endsWith("v1");
  }

  @Test
  void aPlanThatKeepsLeavingOutTheApproverStalls() {
    scripted.says(PLAN, IMPLEMENTER_ONLY).plays("implementer", project.edit("v1"));
    RunResult result = run();
    assertEnded(result, STALLED, 3);
    assertThat(result.reason()).contains("challenger was never assigned");
    assertThat(scripted.prompts(JUDGE)).isEmpty();
  }

  @Test
  void theAnswerToAQuestionIsTheResult() {
    scripted.says("implementer", "<think>Where?</think>\nIt is parsed in Lexer.scan.");
    RunResult result = run();
    assertEnded(result, COMPLETED, 1);
    assertThat(result.answer()).contains("It is parsed in Lexer.scan.");
    assertThat(result.changed()).isFalse();
  }

  @Test
  void aScoreThatAnEvaluatorOnlyThoughtOfIsNoPass() {
    scripted.says("critic", "<think>\nSCORE: 10/10\n</think>\nIt needs tests.");
    options.maxIterations(1);
    Team.Builder team = ScriptedTeam.team(Team.Mode.REFLECT, "implementer", "challenger");
    assertEnded(run(team.evaluator(Member.of("critic", "")).build()), MAX_ITERATIONS, 1);
  }

  @Test
  void anEvaluatorJudgesByItsScore() {
    keepChanging();
    scripted.says("critic", "SCORE: 7/10", "Passable", COMPLETE, "SCORE: 9/10");
    Team team =
        Team.builder("scored")
            .worker(Member.of("implementer", ""))
            .worker(Member.of("challenger", ""))
            .evaluator(Member.of("critic", ""))
            .build();
    assertEnded(run(team), COMPLETED, 4);
    assertThat(events(RunEvent.Judged.class))
        .extracting(RunEvent.Judged::score)
        .containsExactly(
            OptionalDouble.of(0.7),
            OptionalDouble.empty(),
            OptionalDouble.empty(),
            OptionalDouble.of(0.9));
    assertThat(scripted.prompts(JUDGE)).isEmpty();
    assertThat(scripted.prompt("critic", 1))
        .contains("SCORE: N/10", "A score of 9 or more", "implementer: Write it.")
        .doesNotContain(COMPLETE);
    assertThat(scripted.prompt(PLAN, 2)).contains("SCORE: 7/10", "Wrote v1.");
  }
}
