package dev.muster.harness;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.core.agent.spi.Agent;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.team.domain.Teams;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What every {@link Gate} must do, checked through a real run in an empty folder. Extend it in a
 * JUnit 5 test.
 */
@SuppressWarnings("exports") // Only those who extend a contract need JUnit.
public abstract class GateContract {
  protected GateContract() {}

  /** A gate that passes. */
  protected abstract Gate passing();

  /** A gate that fails, and gives this as part of its summary or its output. */
  protected abstract Gate failing(String finding);

  /** A gate with this time limit, whose check goes on until it is stopped. */
  protected abstract Gate endless(Duration timeLimit);

  @Test
  @Timeout(60)
  final void aPassReachesTheRun(@TempDir Path folder) {
    CheckResult result = firstCheck(passing(), folder);
    assertTrue(result.passed(), result::toString);
  }

  @Test
  @Timeout(60)
  final void aFailureTellsTheTeamWhatWasFound(@TempDir Path folder) {
    CheckResult result = firstCheck(failing("three tests fail"), folder);
    assertFalse(result.passed(), result::toString);
    assertTrue((result.summary() + result.output()).contains("three tests fail"), result::toString);
  }

  /** The run gives up on a gate 15 seconds after stopping it, so this one has to obey. */
  @Test
  @Timeout(14)
  final void aCheckStopsAtItsTimeLimit(@TempDir Path folder) {
    CheckResult result = firstCheck(endless(Duration.ofMillis(300)), folder);
    assertTrue(!result.passed() && result.summary().contains("timed out"), result::toString);
  }

  private static CheckResult firstCheck(Gate gate, Path folder) {
    CompletableFuture<CheckResult> checked = new CompletableFuture<>();
    try (Muster muster =
        Muster.builder()
            .project(new SimulatedProject(folder, effect -> {}))
            .agent(Agent.of(prompt -> "no plan"))
            .build()) {
      Run run =
          muster.start(
              Teams.implementAndChallenge(), "a goal", RunOptions.builder().gate(gate).build());
      run.subscribe(
          Runnable::run,
          event -> {
            if (event instanceof RunEvent.GateEnded e) {
              checked.complete(e.result());
            } else if (event instanceof RunEvent.RunEnded e) {
              checked.completeExceptionally(new AssertionError("no check before " + e));
            }
          });
      run.await();
      return checked.join();
    }
  }
}
