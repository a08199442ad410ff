package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;

/** A scripted challenger whose own agent does not open when it is tried. */
class AgentPreflightTest extends GitRuns {
  private void challengersTrialFails(RuntimeException failure) {
    options.agent(
        "challenger",
        new Agent() {
          @Override
          public AgentSession open(AgentContext context) {
            return scripted.agent().open(context);
          }

          @Override
          public CompletionStage<Void> tryOpening(AgentContext context) {
            return CompletableFuture.failedFuture(failure);
          }
        });
  }

  @Test
  void aMissingSignInFailsTheRunBeforeAnyTurnAndLeavesNothing() {
    challengersTrialFails(
        new AgentException("Codex needs you to sign in", new FailureCause.SignInNeeded(List.of())));

    RunResult result = run(user.root());

    assertThat(result.outcome()).isEqualTo(RunOutcome.FAILED);
    assertThat(result.reason()).endsWith("challenger cannot start: Codex needs you to sign in");
    assertThat(scripted.order()).isEmpty();
    assertThat(user.git("branch", "--list", "muster/*")).isEmpty();
  }

  @Test
  void aUsageLimitIsLeftToTheTurnWhichCanWait() {
    challengersTrialFails(
        new AgentException("spent", new FailureCause.UsageLimit(Optional.empty())));

    assertThat(run(user.root()).outcome()).isEqualTo(RunOutcome.COMPLETED);
  }

  @Test
  void aFailureThatMayPassDoesNot() {
    challengersTrialFails(new IllegalStateException("it crashed"));

    assertThat(complete().turns()).hasSize(4);
  }
}
