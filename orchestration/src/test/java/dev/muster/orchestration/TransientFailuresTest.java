package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.workspace.spi.Project;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures of git, the disk and the JVM, and answers too long to keep. */
class TransientFailuresTest extends VirtualRuns {
  private final Map<String, Integer> failuresLeft = new HashMap<>();
  private final Journal journal = Journal.inMemory();

  TransientFailuresTest() {
    builder.project(failing(Project.class, project)).sharedJournal(journal);
  }

  /** The same object, whose methods fail as often as {@link #failuresLeft} says. */
  private <T> T failing(Class<T> type, T real) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (failuresLeft.merge(method.getName(), -1, Integer::sum) >= 0) {
                throw new MusterException("No space left on device");
              }
              Object result = method.invoke(real, arguments);
              return result instanceof Workspace workspace
                  ? failing(Workspace.class, workspace)
                  : result;
            }));
  }

  private RunResult resume(RunResult failed) {
    return finish(muster().resume(failed.run(), options.build()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "save", "diff"})
  void aShortFailureIsTriedAgain(String call) {
    keepChanging();
    failuresLeft.put(call, 4);
    assertEnded(run(), RunOutcome.COMPLETED, 1);
    assertThat(failuresLeft.get(call)).isNegative();
  }

  @ParameterizedTest
  @ValueSource(strings = {"open", "save", "diff"})
  void aLongOneLeavesTheRunToBeResumedWithNoTurnRepeated(String call) {
    keepChanging();
    failuresLeft.put(call, 100);
    RunResult failed = run();
    assertThat(failed.outcome()).isEqualTo(RunOutcome.FAILED);
    assertThat(failed.reason()).contains("No space left");
    assertThat(failed.canBeResumed()).isTrue();
    assertThat(muster().runs().get(0).isOver()).isFalse();
    assertThat(resume(failed).canBeResumed()).isTrue();
    failuresLeft.clear();
    assertEnded(resume(failed), RunOutcome.COMPLETED, 1);
    assertThat(scripted.order())
        .containsExactly(ScriptedTeam.PLAN, "implementer", "challenger", ScriptedTeam.JUDGE);
  }

  @Test
  void theWorkThatCouldNotBeSavedIsSavedBeforeTheNextTurn() {
    scripted.plays("implementer", project.edit("new").run(folder -> failuresLeft.put("save", 100)));
    RunResult failed = run();
    assertThat(project.saves()).doesNotContain("new");
    failuresLeft.clear();
    assertThat(resume(failed).changed()).isTrue();
    assertThat(scripted.prompt("challenger", 1)).contains("+new");
  }

  @Test
  void aCancelledRunWhoseWorkCouldNotBeSavedSavesItOnResumeAndStaysCancelled() {
    scripted.plays(
        "implementer", project.edit("new").run(folder -> failuresLeft.put("save", 100)).hang());
    Run run = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(1));
    run.cancel();
    RunResult failed = finish(run);
    assertThat(failed.canBeResumed()).isTrue();
    failuresLeft.clear();
    RunResult resumed = resume(failed);
    assertEnded(resumed, RunOutcome.CANCELLED, 1);
    assertThat(resumed.changed()).isTrue();
  }

  @Test
  void aRunKeepsABoundedPartOfLongAnswersAndTheSessionKeepsAll() {
    String answer = "x".repeat(1_500_000);
    scripted
        .answers("implementer", n -> project.edit("v" + n).say(answer + "The end."))
        .says(ScriptedTeam.JUDGE, ScriptedTeam.NEEDS_WORK);
    RunResult result = run();
    assertEnded(result, RunOutcome.MAX_ITERATIONS, 10);
    List<MemberTurn> turns =
        result.turns().stream().filter(turn -> turn.member().equals("implementer")).toList();
    assertThat(turns).allMatch(turn -> turn.text().endsWith("The end."));
    assertThat(turns.stream().mapToInt(turn -> turn.text().length()).sum()).isLessThan(4_300_000);
    var history =
        muster()
            .log(result.run())
            .orElseThrow()
            .history(turns.get(9).session().orElseThrow(), Long.MAX_VALUE, 1);
    assertThat(time.await(history).messages().get(0).text().length())
        .isGreaterThan(answer.length());
  }

  @ParameterizedTest
  @ValueSource(strings = {"challenger", ScriptedTeam.JUDGE})
  void anObjectionInTheMiddleOfALongAnswerStillCounts(String role) {
    String filler = "x".repeat(700_000) + "\n";
    scripted.says(role, filler + ScriptedTeam.NEEDS_WORK + "\n" + filler + ScriptedTeam.COMPLETE);
    options.maxIterations(1);
    assertEnded(run(), RunOutcome.MAX_ITERATIONS, 1);
  }

  @Test
  void aRunKeepsABoundedPartOfALongTask() {
    scripted.says(
        ScriptedTeam.PLAN,
        ScriptedTeam.BOTH.replace("Write it.", "Write it. " + "x".repeat(1_500_000)));
    RunResult result = run();
    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(result.turns().get(0).text().length()).isLessThan(1_000_100);
    assertThat(scripted.prompt("challenger", 1)).contains("Attack it.");
  }
}
