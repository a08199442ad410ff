package dev.muster.orchestration;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.spi.RunEffects;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectsPortTest extends VirtualRuns {
  private final List<String> calls = new ArrayList<>();

  private void takeTurnsWith(
      Function<RunEffect.TakeTurn, CompletionStage<RunInput.Answer>> turns, Runnable onStop) {
    builder.effects(
        own ->
            new RunEffects() {
              @Override
              public CompletionStage<RunInput.Answer> perform(RunEffect.Task task) {
                calls.add(task.getClass().getSimpleName());
                return task instanceof RunEffect.TakeTurn turn
                    ? turns.apply(turn)
                    : own.perform(task);
              }

              @Override
              public void stop(long step) {
                onStop.run();
              }

              @Override
              public CompletionStage<Void> release() {
                return own.release();
              }

              @Override
              public CompletionStage<Void> close() {
                calls.add("close");
                return own.close();
              }
            });
  }

  @Test
  void aHostCanTakeTheTurnsItself() {
    takeTurnsWith(
        turn ->
            completedFuture(
                new RunInput.TurnTaken(
                    turn.step(),
                    "s1",
                    TurnResult.of(
                        "t",
                        TurnOutcome.COMPLETED,
                        "",
                        turn.prompt().startsWith("Plan")
                            ? ScriptedTeam.BOTH
                            : ScriptedTeam.COMPLETE))),
        () -> {});
    assertEnded(run(), RunOutcome.COMPLETED, 1);
    assertThat(scripted.agent().opened()).isEmpty();
    assertThat(calls)
        .startsWith("OpenWorkspace", "TakeTurn", "SaveWork")
        .containsOnlyOnce("ReadDiff", "close")
        .endsWith("close");
  }

  @ParameterizedTest
  @CsvSource({
    "throw, no route",
    "null, gave no answer",
    "step, answered step 999",
    "kind, answered with DiffRead"
  })
  void aFaultyAnswerFailsTheRunAfterTheWorkIsSaved(String fault, String cause) {
    takeTurnsWith(
        turn ->
            switch (fault) {
              case "throw" -> throw new IllegalStateException("no route");
              case "null" -> completedFuture(null);
              case "step" -> completedFuture(new RunInput.DiffRead(999, ""));
              default -> completedFuture(new RunInput.DiffRead(turn.step(), ""));
            },
        () -> {});
    RunResult result = run();
    assertEnded(result, RunOutcome.FAILED, 1);
    assertThat(result.reason()).contains("orchestrator could not be given a turn", cause);
    assertThat(result.turns()).extracting(MemberTurn::outcome).containsExactly(TurnOutcome.FAILED);
    assertThat(calls).endsWith("TakeTurn", "SaveWork", "close");
  }

  @Test
  void aTaskThatFailsBecauseItWasStoppedLeavesTheRunCancelled() {
    CompletableFuture<RunInput.Answer> answer = new CompletableFuture<>();
    takeTurnsWith(turn -> answer, () -> answer.cancel(false));
    Run run = start(TEAM, GOAL);
    time.runUntilIdle();
    run.cancel();
    assertEnded(finish(run), RunOutcome.CANCELLED, 1);
  }

  @Test
  void noEffectsAreRefusedAtTheStart() {
    builder.effects(own -> null);
    assertThatThrownBy(() -> start(TEAM, GOAL)).hasMessageContaining("effects returned null");
  }
}
