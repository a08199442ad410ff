package dev.muster.orchestration;

import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.JUDGE;
import static dev.muster.orchestration.ScriptedTeam.PLAN;
import static dev.muster.orchestration.run.domain.RunOutcome.CANCELLED;
import static dev.muster.orchestration.run.domain.RunOutcome.COMPLETED;
import static dev.muster.orchestration.run.domain.RunOutcome.MAX_ITERATIONS;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class GatesTest extends VirtualRuns {
  private static CompletionStage<CheckResult> failsIn(int failing, int iteration) {
    return completedFuture(
        iteration == failing
            ? CheckResult.fail("2 failed").withOutput("x".repeat(20_000) + "\nFAILED acceptsTabs")
            : CheckResult.pass());
  }

  @Test
  void aGateRunsBeforeAnyWorkAndAfterEachIterationsWork() {
    scripted.says(JUDGE, "More.", COMPLETE);
    options.gate(gate(n -> failsIn(0, n)));
    assertEnded(run(), COMPLETED, 2);
    assertThat(events(RunEvent.GateEnded.class))
        .extracting(RunEvent.GateEnded::iteration)
        .containsExactly(0, 1, 2);
    assertThat(List.of(scripted.prompt(PLAN, 1), scripted.prompt("implementer", 1)))
        .allSatisfy(
            prompt ->
                assertThat(prompt)
                    .contains("Before any work, the check 'tests' failed", "FAILED acceptsTabs"));
  }

  @Test
  void theEndOfAFailedGatesOutputReachesTheWorkers() {
    options.gate(gate(n -> completedFuture(CheckResult.pass()))).gate(gate(n -> failsIn(1, n)));
    assertEnded(run(), COMPLETED, 2);
    assertThat(scripted.prompt("implementer", 2))
        .hasSizeLessThan(12_000)
        .contains("the check 'tests' failed", "FAILED acceptsTabs", "passed before any work");
  }

  @Test
  void andThePlannerOfATeamWithNoApprover() {
    options.gate(gate(n -> failsIn(1, n)));
    assertEnded(run(ScriptedTeam.team(Team.Mode.REFLECT, "implementer").build()), COMPLETED, 2);
    assertThat(scripted.prompt(PLAN, 2)).contains("overridden");
    assertThat(scripted.prompt(JUDGE, 1) + scripted.prompt(PLAN, 2))
        .contains("the check 'tests' failed", "FAILED acceptsTabs");
  }

  static Stream<Arguments> brokenGates() {
    return Stream.of(
        Arguments.of(
            gate(
                n -> {
                  throw new IllegalStateException("no compiler");
                }),
            "no compiler"),
        Arguments.of(gate(n -> failedFuture(new IOException("disk full"))), "disk full"),
        Arguments.of(gate(n -> null), "could not be checked"),
        Arguments.of(gate(n -> completedFuture(null)), "gave no result"),
        Arguments.of(gate(n -> new CompletableFuture<>()), "timed out after 10m"),
        Arguments.of(
            gate(n -> new CompletableFuture<CheckResult>().minimalCompletionStage()),
            "timed out after 10m"));
  }

  @ParameterizedTest
  @MethodSource("brokenGates")
  void aBrokenGateDoesNotPass(Gate gate, String cause) {
    options.gate(gate).maxIterations(1);
    RunResult result = run();
    assertEnded(result, MAX_ITERATIONS, 1);
    assertThat(result.reason()).contains("the check 'tests' did not pass", cause);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aCancelStopsAGateAtOnce(int iteration) {
    CompletableFuture<CheckResult> slow = new CompletableFuture<>();
    options.gate(gate(n -> n == iteration ? slow : completedFuture(CheckResult.pass())));
    Run run = start(TEAM, GOAL);
    time.advance(Duration.ofMinutes(1));
    Instant cancelledAt = time.now();
    run.cancel();
    RunResult result = finish(run);
    assertEnded(result, CANCELLED, iteration);
    assertThat(result.evidence().checks()).isEmpty();
    assertThat(slow).isCancelled();
    assertThat(time.now()).isEqualTo(cancelledAt);
  }
}
