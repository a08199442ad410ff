package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.spi.RunEffects;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FailureCausesTest extends VirtualRuns {
  static List<FailureCause> beyondAnIteration() {
    return List.of(new FailureCause.SignInNeeded(List.of()), new FailureCause.Unsupported());
  }

  @ParameterizedTest
  @MethodSource("beyondAnIteration")
  void theRunFailsAtOnceWithTheTurnsReason(FailureCause cause) {
    scripted.plays(
        ScriptedTeam.PLAN, Script.empty().emit(new AgentEvent.Failed("do this first", cause)));
    RunResult result = run();

    assertEnded(result, RunOutcome.FAILED, 1);
    assertThat(result.reason()).contains("orchestrator: ", "do this first");
    assertThat(scripted.order()).containsExactly(ScriptedTeam.PLAN);
  }

  @Test
  void anEditOfTheUsersCheckoutFailsTheRunWithItsWorkSaved() {
    FailureCause edited = new FailureCause.EditedOutside(List.of("src/a.py", "b.py"));
    scripted.plays(
        "implementer", project.edit("half").emit(new AgentEvent.Failed("stopped", edited)));
    RunResult result = run();

    assertEnded(result, RunOutcome.FAILED, 1);
    assertThat(result.reason()).contains("implementer", "src/a.py, b.py");
    assertThat(project.saves()).endsWith("half");
    assertThat(scripted.order()).containsExactly(ScriptedTeam.PLAN, "implementer");
  }

  @Test
  void changesThatWereTakenBackAreAmongTheRunsNotices() {
    builder.effects(TakingBack::new);

    assertThat(run().notices())
        .contains("challenger: its changes to a.py were taken back, and are kept in aside/1");
  }

  private record TakingBack(RunEffects own) implements RunEffects {
    @Override
    public CompletionStage<RunInput.Answer> perform(RunEffect.Task task) {
      TurnResult.TakenBack back = new TurnResult.TakenBack(List.of("a.py"), "aside/1");
      return own.perform(task)
          .thenApply(
              answer ->
                  answer instanceof RunInput.TurnTaken e
                      ? new RunInput.TurnTaken(
                          e.step(), e.session(), e.result().withTakenBack(back))
                      : answer);
    }

    @Override
    public void stop(long step) {
      own.stop(step);
    }

    @Override
    public CompletionStage<Void> close() {
      return own.close();
    }

    @Override
    public CompletionStage<Void> release() {
      return own.release();
    }
  }
}
