package dev.muster.orchestration;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModesTest extends VirtualRuns {
  private RunResult run(Team.Mode mode) {
    return run(ScriptedTeam.team(mode, "a", "b", "c").build());
  }

  @BeforeEach
  void script() {
    scripted
        .says("a", "Alpha.")
        .says("b", "Beta.")
        .says("c", "Gamma.")
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("c", "a"))
        .says(ScriptedTeam.SUM, "In all.");
  }

  @Test
  void broadcastGivesEveryWorkerTheGoalAndNobodyPlans() {
    RunResult result = run(Team.Mode.BROADCAST);

    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(scripted.order()).containsExactly("a", "b", "c");
    assertThat(scripted.agent().requests())
        .allSatisfy(request -> assertThat(request.prompt().text()).contains(GOAL));
    assertThat(result.reason()).isEqualTo("3 of 3 workers finished");
  }

  @Test
  void sequentialGivesEachTheAnswerBeforeAndNoOther() {
    assertEnded(run(Team.Mode.SEQUENTIAL), RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompt("b", 1)).contains(GOAL, "Alpha.");
    assertThat(scripted.prompt("c", 1)).contains(GOAL, "Beta.").doesNotContain("Alpha.");
  }

  @ParameterizedTest
  @EnumSource(names = {"BROADCAST", "SEQUENTIAL"})
  void aFailedWorkerDoesNotHoldUpTheRestButFailsTheRun(Team.Mode mode) {
    scripted.plays("b", Script.says("Half").fail("no quota"));

    RunResult result = run(mode);

    assertEnded(result, RunOutcome.FAILED, 1);
    assertThat(result.reason()).isEqualTo("the turn of b ended as failed (no quota)");
    assertThat(scripted.prompt("c", 1)).contains("Alpha.", "no quota");
  }

  @Test
  void anOrchestratorPlansAndSumsUpOnce() {
    scripted.says(ScriptedTeam.SUM, "In all.\n" + ScriptedTeam.assign("b"));

    assertEnded(run(Team.Mode.ORCHESTRATOR), RunOutcome.COMPLETED, 1);
    assertThat(scripted.order()).containsExactly(ScriptedTeam.PLAN, "a", "c", ScriptedTeam.SUM);
    assertThat(scripted.prompt(ScriptedTeam.PLAN, 1)).contains(GOAL);
    assertThat(scripted.prompt(ScriptedTeam.SUM, 1)).contains("Alpha.", "Gamma.");
  }

  @Test
  void anOrchestratorMayUseToolsAndAnswerByItself() {
    scripted.plays(
        ScriptedTeam.PLAN,
        Script.empty()
            .ask(
                ToolCall.of("1", ToolKind.READ, "look"),
                Script.says("It is 42."),
                Script.empty().fail("denied")));

    RunResult result = run(Team.Mode.ORCHESTRATOR);

    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(result.reason()).isEqualTo("orchestrator answered by itself");
    assertThat(result.turns()).extracting(MemberTurn::text).containsExactly("It is 42.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"@worker:nobody\nDo it.", " "})
  void aBrokenPlanOrABlankReplyIsNoAnswer(String reply) {
    scripted.says(ScriptedTeam.PLAN, reply);

    assertEnded(run(Team.Mode.ORCHESTRATOR), RunOutcome.FAILED, 1);
  }

  @Test
  void anOrchestratorIsToldOfAFailedWorkerAndCanDoWithoutIt() {
    scripted.plays("a", Script.empty().fail("no quota"));

    RunResult result = run(Team.Mode.ORCHESTRATOR);

    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(result.reason()).startsWith("1 of 2 workers finished");
    assertThat(scripted.prompt(ScriptedTeam.SUM, 1)).contains("no quota");
  }

  @ParameterizedTest
  @CsvSource({"a,c", "sum,sum"})
  void anOrchestratorWithNoWorkOrNoSummaryFails(String one, String other) {
    scripted
        .plays(one, Script.empty().fail("no quota"))
        .plays(other, Script.empty().fail("no quota"));

    assertEnded(run(Team.Mode.ORCHESTRATOR), RunOutcome.FAILED, 1);
  }

  @ParameterizedTest
  @EnumSource(names = {"BROADCAST", "SEQUENTIAL", "ORCHESTRATOR"})
  void gatesHoldInEveryMode(Team.Mode mode) {
    options.gate(gate(iteration -> completedFuture(CheckResult.fail("a test fails"))));

    RunResult result = run(mode);

    assertEnded(result, RunOutcome.FAILED, 1);
    assertThat(result.reason()).isEqualTo("the check 'tests' did not pass: a test fails");
  }

  @Test
  void soDoesTheApprover() {
    RunResult result = run(ScriptedTeam.team(Team.Mode.SEQUENTIAL, "a", "b").approver("b").build());

    assertEnded(result, RunOutcome.FAILED, 1);
    assertThat(result.reason()).contains("b did not approve");
  }

  private RunResult review() {
    options.worktrees(Team.Worktrees.SHARED);
    scripted.says(
        ScriptedTeam.PLAN, ScriptedTeam.assign("correctness", "security", "performance", "tests"));
    return run(Teams.prReviewSquad());
  }

  @Test
  void theSquadsFindingsAreMergedAndOnlyUsableAnswersCount() {
    scripted
        .says("correctness", "MEDIUM|db.py:7|The query joins user input into SQL|Bind it|security")
        .says("security", "HIGH|db.py:7|User input is joined into the SQL query|Bind it|security")
        .says("performance", "Looks fine to me, I think.")
        .plays(
            "tests", Script.says("HIGH|a.py:1|Never finished|None|tests").stop(StopReason.LIMIT));

    RunResult result = review();

    assertEnded(result, RunOutcome.COMPLETED, 1);
    ReviewReport report = result.teamReview().orElseThrow();
    assertThat(report.verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
    assertThat(report.findings())
        .singleElement()
        .satisfies(finding -> assertThat(finding.votes()).isEqualTo(2));
    assertThat(report.reviewers())
        .extracting(ReviewerResult::name, ReviewerResult::status)
        .containsExactly(
            tuple("correctness", ReviewerStatus.OK),
            tuple("design", ReviewerStatus.SKIPPED),
            tuple("performance", ReviewerStatus.FAILED),
            tuple("security", ReviewerStatus.OK),
            tuple("tests", ReviewerStatus.ABORTED));
    assertThat(scripted.prompt("security", 1)).contains(ReviewerResult.answerFormat().strip());
    assertThat(scripted.prompt(ScriptedTeam.SUM, 1))
        .contains(
            "HIGH db.py:7", "(security, correctness)", "design: skipped", "changes_requested");
  }

  @Test
  void aReviewWithNoUsableAnswerFails() {
    Stream.of("correctness", "security", "performance", "tests")
        .forEach(name -> scripted.says(name, "Hm."));

    RunResult result = review();

    assertEnded(result, RunOutcome.FAILED, 1);
    assertThat(result.reason()).startsWith("the review is incomplete");
  }

  @ParameterizedTest
  @CsvSource({
    "BROADCAST,orchestrator,a",
    "SEQUENTIAL,orchestrator,a",
    "ORCHESTRATOR,critic,orchestrator a"
  })
  void aMemberThatTheModeGivesNoTurnNeedsNoAgentAndTakesNoMessage(
      Team.Mode mode, String silent, String speakers) {
    scripted
        .says(ScriptedTeam.PLAN, ScriptedTeam.assign("a"))
        .plays("a", Script.says("Alpha.").pause(Duration.ofSeconds(1)));
    Team team = ScriptedTeam.team(mode, "a").evaluator(Member.of("critic", "")).build();
    List.of(speakers.split(" ")).forEach(member -> options.agent(member, scripted.agent()));
    try (Muster bare = Muster.builder().project(project).scheduler(time).executor(time).build()) {
      Run run = bare.start(team, GOAL, options.build());

      assertThatThrownBy(() -> time.await(run.send(silent, "Hello")))
          .hasMessageEndingWith(silent + " has no turns in " + mode.label() + " mode");
      assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    }
  }
}
