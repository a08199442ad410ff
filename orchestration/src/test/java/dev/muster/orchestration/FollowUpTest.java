package dev.muster.orchestration;

import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.JUDGE;
import static dev.muster.orchestration.ScriptedTeam.NEEDS_WORK;
import static dev.muster.orchestration.ScriptedTeam.PLAN;
import static dev.muster.orchestration.ScriptedTeam.SUM;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What an ended run does with an instruction. Every member is scripted. */
class FollowUpTest extends VirtualRuns {
  private static final String MORE = "Accept form feeds too.";

  private RunResult goOn(RunResult ended) {
    return goOn(ended, MORE, RunOptions.defaults());
  }

  private RunResult goOn(RunResult ended, String text, RunOptions given) {
    return finish(muster().goOn(ended.run(), text, given));
  }

  @Test
  void theWholeTeamIsToldAndWorksAgainInTheSameRun() {
    keepChanging();
    RunResult first = run();

    RunResult second = goOn(first);

    assertEnded(second, RunOutcome.COMPLETED, 2);
    assertThat(second.run()).isEqualTo(first.run());
    assertThat(second.turns()).hasSize(8).startsWith(first.turns().toArray(MemberTurn[]::new));
    assertThat(second.answer()).contains("Wrote v2.");
    assertThat(second.reason()).doesNotContain("changed no file");
    assertThat(List.of(PLAN, "implementer", "challenger", JUDGE))
        .allSatisfy(role -> assertThat(scripted.prompt(role, 2)).contains(MORE));
  }

  @Test
  void theAnswerLosesAClosingMarkerButNotAMentionOfOne() {
    scripted.says(
        "implementer", "I wrote the notes.\n**" + COMPLETE + "**\n", "The marker is " + COMPLETE);
    RunResult first = run();

    assertThat(first.answer()).contains("I wrote the notes.");
    assertThat(goOn(first).answer()).contains("The marker is " + COMPLETE);
  }

  @Test
  void conversationsGoOnThroughEveryFollowUp() {
    keepChanging();
    RunResult last = goOn(goOn(run()), "And vertical tabs.", RunOptions.defaults());

    RunLog log = muster().log(last.run()).orElseThrow();
    List<String> sessions = time.await(log.sessions()).get("implementer");
    assertThat(
            time.await(log.history(sessions.get(sessions.size() - 1), Long.MAX_VALUE, 100))
                .messages())
        .extracting(Message::text)
        .containsSubsequence("Wrote v1.", "Wrote v2.", "Wrote v3.");
  }

  @Test
  void anEarlierApprovalAndEarlierTurnsDoNotCompleteIt() {
    options.maxIterations(1);
    RunResult first = run();
    scripted.says(PLAN, ScriptedTeam.assign("implementer"));
    RunResult unapproved = goOn(first);
    scripted.says(PLAN, ScriptedTeam.assign("challenger"));
    RunResult unworked = goOn(first);

    assertEnded(unapproved, RunOutcome.MAX_ITERATIONS, 2);
    assertThat(unapproved.reason())
        .contains("limit of 1 iteration;", "challenger was never assigned");
    assertEnded(unworked, RunOutcome.MAX_ITERATIONS, 3);
    assertThat(unworked.reason()).contains("implementer was never assigned");
    assertThat(unworked.answer()).isEmpty();
  }

  @Test
  void earlierEvidenceDoesNotCompleteIt() {
    Gate gate =
        gate(n -> completedFuture(n == 1 ? CheckResult.pass() : CheckResult.fail("exited with 1")));
    RunOptions gated = options.gate(gate).build();

    RunResult second = goOn(run(), MORE, gated);

    assertThat(second.outcome()).isEqualTo(RunOutcome.STALLED);
    assertThat(second.evidence().checks()).noneMatch(CheckEvidence::passed);
  }

  @Test
  void thatItChangedNothingIsSaidToTheApproverTheJudgeAndTheUser() {
    scripted.plays("implementer", project.edit("v1"), Script.says("Done already."));

    RunResult second = goOn(run());

    assertThat(scripted.prompt("challenger", 2)).contains("No file has changed since it was asked");
    assertThat(scripted.prompt(JUDGE, 2)).contains("No file has changed since it was asked");
    assertThat(second.reason()).endsWith("the follow-up changed no file");
  }

  @Test
  void itHasTheIterationsAfreshOrThoseOfItsOptions() {
    keepChanging();
    scripted.says("challenger", NEEDS_WORK);
    options.maxIterations(2);
    RunResult first = run();

    assertEnded(goOn(first), RunOutcome.MAX_ITERATIONS, 4);
    assertEnded(
        goOn(first, MORE, RunOptions.builder().maxIterations(3).build()),
        RunOutcome.MAX_ITERATIONS,
        7);
    assertThatThrownBy(() -> goOn(first, MORE, RunOptions.builder().noIterationLimit().build()))
        .hasMessageContaining("needs a time or token budget");
  }

  @Test
  void stallsAndFailuresAreCountedAfresh() {
    scripted.says("challenger", NEEDS_WORK);
    RunResult stalled = run();
    assertEnded(stalled, RunOutcome.STALLED, 3);

    assertEnded(goOn(stalled), RunOutcome.STALLED, 6);
    scripted.says("challenger", COMPLETE);
    assertEnded(goOn(stalled), RunOutcome.COMPLETED, 7);
  }

  @Test
  void itHasTheTokensAfreshAndNoMore() {
    scripted.answers(
        "implementer", n -> project.edit("v" + n).emit(new AgentEvent.Used(Usage.of(60, 0))));
    scripted.says("challenger", NEEDS_WORK);
    options.budget(Budget.none().withTokens(100));
    RunResult first = run();
    assertEnded(first, RunOutcome.BUDGET_EXHAUSTED, 2);

    RunResult second = goOn(first);

    assertEnded(second, RunOutcome.BUDGET_EXHAUSTED, 4);
    assertThat(second.usage().orElseThrow().tokens()).isEqualTo(240);
  }

  @Test
  void itHasTheTimeAfresh() {
    scripted.plays("implementer", Script.says("Slowly.").pause(Duration.ofSeconds(50)));
    options.budget(Budget.none().withTime(Duration.ofSeconds(30)));
    RunResult first = run();

    assertEnded(goOn(first), RunOutcome.BUDGET_EXHAUSTED, 2);
    RunOptions longer =
        RunOptions.builder().budget(Budget.none().withTime(Duration.ofMinutes(1))).build();
    assertEnded(goOn(first, MORE, longer), RunOutcome.COMPLETED, 3);
  }

  @Test
  void aLiveRunIsRefusedAndOnceCancelledGoesOn() {
    scripted.plays("implementer", Script.says("Slowly.").pause(Duration.ofMinutes(1)));
    Run live = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(5));

    assertThatThrownBy(() -> muster().goOn(live.id(), MORE, RunOptions.defaults()))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("has not ended");
    RunResult cancelled = muster().cancel(live.id());

    assertEnded(cancelled, RunOutcome.CANCELLED, 1);
    assertEnded(goOn(cancelled), RunOutcome.COMPLETED, 2);
  }

  @Test
  void aRunThatWasCancelledBeforeAnyWorkGoesOn() {
    AtomicInteger checks = new AtomicInteger();
    Gate gate =
        gate(
            n ->
                checks.incrementAndGet() == 1
                    ? new CompletableFuture<>()
                    : completedFuture(
                        n == 0 ? CheckResult.fail("exited with 1") : CheckResult.pass()));
    RunOptions gated = options.gate(gate).build();
    Run live = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(5));
    RunResult cancelled = muster().cancel(live.id());

    assertEnded(cancelled, RunOutcome.CANCELLED, 0);
    assertEnded(goOn(cancelled, MORE, gated), RunOutcome.COMPLETED, 1);
  }

  @ParameterizedTest
  @EnumSource(Team.Mode.class)
  void everyModeGoesOn(Team.Mode mode) {
    scripted
        .says(PLAN, ScriptedTeam.assign("a", "b"))
        .says("b", "Read.")
        .says(SUM, "First.", "Second.");
    scripted.answers("a", n -> project.edit("v" + n));

    RunResult second = goOn(run(ScriptedTeam.team(mode, "a", "b").build()));

    assertEnded(second, RunOutcome.COMPLETED, 2);
    assertThat(project.saves()).endsWith("v2");
    assertThat(scripted.prompt("a", 2)).contains(MORE);
    assertThat(scripted.prompt("b", 2)).contains(MORE);
    assertThat(second.answer().orElseThrow()).doesNotContain("v1", "First.");
  }

  @Test
  void earlierInstructionsLeaveRoomForTheNext() {
    RunResult result = run();
    for (int i = 0; i < 3; i++) {
      result = goOn(result, "word ".repeat(3000), RunOptions.defaults());
    }
    RunResult last = result;

    assertEnded(last, RunOutcome.COMPLETED, 4);
    assertThatThrownBy(() -> goOn(last, "word ".repeat(5000), RunOptions.defaults()))
        .hasMessageContaining("cannot go on: a prompt holds at most 20000");
  }

  @Test
  void aRewindKeepsOnlyTheFollowUpsBeforeItsIteration() {
    keepChanging();
    String run = goOn(run()).run();

    assertEnded(
        finish(muster().rewind(run, 2, "", RunOptions.defaults())), RunOutcome.COMPLETED, 2);
    assertThat(scripted.prompt("implementer", 3)).contains(MORE);
    assertEnded(
        finish(muster().rewind(run, 1, "", RunOptions.defaults())), RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompt("implementer", 4)).doesNotContain(MORE);
  }
}
