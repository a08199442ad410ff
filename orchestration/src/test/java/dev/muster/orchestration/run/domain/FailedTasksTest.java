package dev.muster.orchestration.run.domain;

import static dev.muster.orchestration.ScriptedTeam.team;
import static dev.muster.orchestration.team.domain.Team.Mode.BROADCAST;
import static dev.muster.orchestration.team.domain.Team.Mode.REFLECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.CheckResult;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the user is told when a run's tools fail or warn, or its budget runs out. */
class FailedTasksTest extends ScriptedTasks {
  private void startEverything() {
    edits.addAll(List.of("a work", "b work"));
    start(
        isolated(team(REFLECT, "a", "b", "c").approver("c"))
            .setup(command("fetch"))
            .gate(command("tests")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "open         | the workspace could not be made",
        "fetch a      | a command could not be run",
        "tests 0      | a command could not be run",
        "a work       | a could not be given a turn",
        "save a       | the work could not be saved, and is still in the workspace of a",
        "merge [a, b] | the work could not be merged, and is still on the members' branches",
        "update c     | the run's branch could not be merged into the worktree of c",
        "ReadDiff     | the diff could not be read"
      })
  void aTaskThatFailsEndsTheRunWithWhatWasTriedAndWhy(String label, String reason) {
    startEverything();
    tell(new RunInput.TaskFailed(until(label).step(), "disk full"));
    RunResult result = finish();

    assertThat(result.outcome()).isEqualTo(RunOutcome.FAILED);
    assertThat(result.reason()).isEqualTo(reason + ": disk full");
    assertThat(result.notices()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "save", "AskRadar", "merge [a, b]", "update c"})
  void aTasksNoticesReachTheResult(String label) {
    startEverything();
    until(label);
    notices = List.of("mind this");
    answerOne();
    notices = List.of();
    assertThat(finish().notices()).containsExactly("mind this");
  }

  @Test
  void aCommandThatBrokeOffStillHasItsChangesSaved() {
    startEverything();
    tell(new RunInput.TaskFailed(until("fetch a").step(), "killed"));
    assertThat(awaited()).containsExactly("save a");
  }

  @Test
  void aFailedSetupCommandIsNamedWithItsWorktreeAndOutput() {
    startEverything();
    tell(
        new RunInput.Checked(
            until("fetch b").step(), CheckResult.fail("exited").withOutput("404")));
    assertThat(finish().reason())
        .isEqualTo("the setup command 'fetch' exited in the worktree of b:\n404");
  }

  @Test
  void aFailedSaveStopsTheOtherWorkersAndOutranksACancel() {
    startEverything();
    until("a work");
    answerOne();
    List<RunEffect.Task> tasks = machine.state.awaited();
    tell(new RunInput.Cancel("enough"));

    assertThat(tell(new RunInput.TaskFailed(tasks.get(1).step(), "disk full")))
        .containsExactly(new RunEffect.Stop(tasks.get(0).step()));
    assertThat(finish().outcome()).isEqualTo(RunOutcome.FAILED);
  }

  @Test
  void anyOtherFailureAfterACancelIsANotice() {
    startEverything();
    long step = until("ReadDiff").step();
    tell(new RunInput.Cancel("enough"));
    tell(new RunInput.TaskFailed(step, "killed"));

    assertThat(finish().outcome()).isEqualTo(RunOutcome.CANCELLED);
    assertThat(finish().notices()).containsExactly("the diff could not be read: killed");
  }

  @Test
  void aDriverThatLeavesOutAWorktreeFailsTheRun() {
    startEverything();
    tell(MachineDriver.opened(until("open").step(), List.of()));
    assertThat(finish().reason()).endsWith("there is no worktree for a, b, c");
  }

  @Test
  void aDriverThatLeavesOutAMergeAttemptFailsTheRun() {
    startEverything();
    tell(new RunInput.Merged(until("merge [a, b]").step(), List.of(), List.of()));
    assertThat(finish().reason()).endsWith("did not answer for each member in order");
  }

  @Test
  void anAnswerOfTheWrongKindFailsTheRun() {
    startEverything();
    tell(new RunInput.DiffRead(until("open").step(), ""));
    assertThat(finish().reason()).endsWith("the run's effects answered with DiffRead");
  }

  @Test
  void changesByAGateOrAMemberWithNoToolsAreNoticed() {
    edits.addAll(List.of("tests 0", PLAN, "a work"));
    start(spec(team(REFLECT, "a")).gate(command("tests")));
    assertThat(((RunEffect.CheckGate) until("tests 0")).changed()).isFalse();
    assertThat(((RunEffect.CheckGate) until("tests 1")).changed()).isTrue();
    assertThat(machine.events).filteredOn(RunEvent.Noticed.class::isInstance).hasSize(1);
    edits.add("tests 1");

    assertThat(finish().notices())
        .satisfiesExactly(
            first -> assertThat(first).contains("turn of orchestrator, which may use no tools"),
            second -> assertThat(second).contains("a check changed files"));
    assertThat(answered).endsWith("tests 1", "tests 1", JUDGE);
  }

  @Test
  void aCommitNamesTheGoalAndTheTurnButNoCommand() {
    startEverything();
    assertThat(((RunEffect.SaveWork) until("save")).message())
        .doesNotContain("fetch")
        .contains("setup");
    until("a work");
    assertThat(((RunEffect.SaveWork) until("save a")).message())
        .startsWith("Accept tabs\n\nBy a in iteration 1");
  }

  @Test
  void turnsThatRunAtOnceAreHeldToTheBudgetTogether() {
    start(isolated(team(BROADCAST, "a", "b")).budget(Budget.none().withTokens(10)));
    until("a work");
    assertThat(tell(spent("r1-1", 4))).isEmpty();
    assertThat(tell(spent("r1-2", 5))).isEmpty();
    assertThat(tell(spent("unknown", 50))).isEmpty();
    assertThat(tell(spent("r1-1", 1))).hasSize(2).allMatch(RunEffect.Stop.class::isInstance);
    assertThat(finish().reason()).isEqualTo("the run reached its budget of 10 tokens");
  }

  @Test
  void theLastTurnLeftIsStoppedForWhatTheOthersSpentButNotTwiceForItsOwn() {
    reply("a work", said("Done.").withUsage(Usage.of(6, 0)));
    start(isolated(team(BROADCAST, "a", "b")).budget(Budget.none().withTokens(10)));
    until("a work");
    tell(spent("r1-1", 6));
    until("b work");
    RunState alone = machine.state;

    assertThat(tell(spent("r1-2", 10))).isEmpty();
    machine.state = alone;
    assertThat(tell(spent("r1-2", 3))).isEmpty();
    assertThat(tell(spent("r1-2", 1))).isNotEmpty();
  }

  private static RunInput spent(String turn, long tokens) {
    return new RunInput.Spent(turn, Usage.of(tokens, 0));
  }
}
