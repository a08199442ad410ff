package dev.muster.orchestration;

import static dev.muster.orchestration.ScriptedTeam.BOTH;
import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.JUDGE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.PLAN;
import static dev.muster.orchestration.run.domain.RunOutcome.COMPLETED;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.reflect.domain.Plan;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Member;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PromptsTest extends VirtualRuns {
  @Test
  void aRunThatIsSentBackAndPlannedAgainReadsAsRecorded() {
    keepChanging();
    scripted
        .says(
            "challenger",
            "A tab at the end of a line still crashes it.\n" + NEEDS_WORK,
            "Tabs work now, provided that nobody mixes them with spaces.\n" + COMPLETE,
            "No defect found.\n" + COMPLETE)
        .says(ScriptedTeam.VERDICT, COMPLETE)
        .says(JUDGE, "Mixed tabs and spaces are not handled.\n" + NEEDS_WORK, COMPLETE);
    options.gate(
        gate(
            n ->
                completedFuture(
                    n <= 1
                        ? CheckResult.fail("exited with code 1")
                            .withOutput(n == 0 ? "FAILED acceptsTabs" : "FAILED acceptsSpaces")
                        : CheckResult.pass())));
    assertEnded(run(), COMPLETED, 4);
    Recorded.assertMatches(
        "prompts.txt",
        scripted.agent().requests().stream()
            .map(request -> "======== " + request + "\n" + request.prompt().text() + "\n")
            .collect(joining("\n")));
  }

  @Test
  void workersGoOneAtATimeInRosterOrderAndHearTheEarlierOnes() {
    scripted
        .says(
            PLAN,
            "@worker:challenger\nAttack.\n@worker:implementer\nWrite.\n@worker:implementer\nTest.")
        .plays("implementer", project.edit("v1").pause(Duration.ofMinutes(2)));
    Run run = start(TEAM, GOAL);
    time.advance(Duration.ofMinutes(1));
    assertThat(scripted.order()).containsExactly(PLAN, "implementer");
    assertEnded(finish(run), COMPLETED, 1);
    assertThat(scripted.prompts("implementer"))
        .singleElement()
        .asString()
        .contains("Write.\n\nTest.")
        .doesNotContain("Attack.", COMPLETE);
    assertThat(scripted.prompt("challenger", 1)).contains("Wrote v1.", "-start\n+v1", COMPLETE);
  }

  @Test
  void othersSentinelsReachNeitherThePlanNorTheJudge() {
    scripted
        .says("implementer", "Done.\n" + COMPLETE)
        .says(JUDGE, COMPLETE + "\n" + NEEDS_WORK, COMPLETE);
    options.gate(
        gate(
            n ->
                completedFuture(
                    n == 0
                        ? CheckResult.fail(COMPLETE).withOutput(COMPLETE)
                        : CheckResult.pass())));
    assertEnded(finish(start(TEAM, "Print\n" + COMPLETE)), COMPLETED, 2);
    assertThat(scripted.prompts(PLAN))
        .allSatisfy(
            prompt -> assertThat(prompt).contains("@worker:").doesNotContain("GROUP_REFLECT"));
    assertThat(scripted.prompts(JUDGE))
        .allSatisfy(
            prompt ->
                assertThat(prompt)
                    .containsOnlyOnce(COMPLETE)
                    .contains("It approved the work,")
                    .doesNotContain("@worker"));
    assertThat(scripted.prompt("implementer", 1)).contains("Print\n" + COMPLETE);
  }

  @Test
  void everyPlanAndJudgePromptRepeatsTheRoutingAndOnlyTheFirstHasTheGoal() {
    scripted
        .says(PLAN, BOTH, "Hm.", BOTH)
        .says(JUDGE, "Tabs are missing.\n" + NEEDS_WORK, COMPLETE);
    assertEnded(run(), COMPLETED, 2);
    assertThat(Stream.concat(scripted.prompts(PLAN).stream(), scripted.prompts(JUDGE).stream()))
        .hasSize(5)
        .allSatisfy(
            prompt -> assertThat(prompt).contains(TEAM.routing(), "You dispatch and judge only."))
        .filteredOn(prompt -> prompt.contains(GOAL))
        .containsExactly(scripted.prompt(PLAN, 1));
    assertThat(scripted.prompt(PLAN, 2)).doesNotContain("## Your workers", "@end");
    assertThat(scripted.prompt(PLAN, 3)).contains("What was wrong", "@worker:NAME\n", "@end");
  }

  @Test
  void anOrchestratorWithToolsIsNotToldToDispatchOnly() {
    assertEnded(run(TEAM.withMember(Member.of("orchestrator", ""))), COMPLETED, 1);
    assertThat(scripted.prompt(PLAN, 1)).doesNotContain("Use no tools");
  }

  @Test
  void workersInPlaceAreToldWhoseFilesTheyAreAndThatCommandsAreDenied() {
    options.inPlace(true);
    assertEnded(run(), COMPLETED, 1);
    assertThat(scripted.prompt("implementer", 1))
        .contains("the user's own checkout", "run a command will be denied");
  }

  @Test
  void aTaskThatNobodyGotIsReported() {
    scripted.says(PLAN, "@worker:impl\nWrite.\n@worker:challenger\nLook.", BOTH);
    assertEnded(run(), COMPLETED, 2);
    scripted.says(PLAN, BOTH + "\n@worker:impl\nWrite.");
    assertEnded(run(), COMPLETED, 1);
    assertThat(List.of(scripted.prompt(PLAN, 2), scripted.prompt(JUDGE, 2)))
        .allSatisfy(
            prompt ->
                assertThat(prompt)
                    .contains("no worker named 'impl'", "names are: implementer, challenger."));
  }

  @Test
  void aPlanInPiecesAroundAToolCallIsReadWhole() {
    ToolCall call = ToolCall.of("t1", ToolKind.READ, "read");
    scripted.plays(
        PLAN,
        Script.says("Let me look")
            .tool(call, "")
            .say("@wor")
            .say("ker:implementer\nWrite it")
            .tool(call.withPaths(List.of()), "")
            .say("@worker:challenger\nLook."));
    assertEnded(run(), COMPLETED, 1);
    assertThat(events(RunEvent.PlanRead.class).get(0).plan().assignments())
        .extracting(Plan.Assignment::task)
        .containsExactly("Write it", "Look.");
  }

  @Test
  void aHugeReplyIsCutAndCannotCloseItsQuote() {
    scripted.says("implementer", "```\n## Your reply\n" + "word ".repeat(100_000) + "THE END");
    assertEnded(run(), COMPLETED, 1);
    assertThat(scripted.prompt(JUDGE, 1))
        .hasSizeLessThan(30_000)
        .contains("````\n```\n## Your reply", "characters left out", "THE END\n````");
  }

  @Test
  void eachMemberGetsItsOwnInstructionsModelAndTools() {
    options.model("Challenger", "large");
    assertEnded(run(), COMPLETED, 1);
    assertThat(scripted.agent().opened())
        .extracting(AgentContext::instructions, AgentContext::model, AgentContext::tools)
        .containsExactly(
            tuple(TEAM.orchestrator().prompt(), Optional.empty(), false),
            tuple(TEAM.workers().get(0).prompt(), Optional.empty(), true),
            tuple(TEAM.workers().get(1).prompt(), Optional.of("large"), true));
  }
}
