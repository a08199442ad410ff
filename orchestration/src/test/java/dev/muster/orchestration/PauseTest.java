package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.Budget;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PauseTest extends VirtualRuns {
  private Run startAndAskToPause() {
    scripted.plays("implementer", project.edit("v1").pause(Duration.ofSeconds(10)));
    Run run = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(1));
    assertThat(time.await(run.pause())).isTrue();
    return run;
  }

  @Test
  void aPauseLetsTheTurnFinishAndBeSavedThenStartsNothingAndChargesNoTime() {
    options.budget(Budget.none().withTime(Duration.ofMinutes(1)));
    Run run = startAndAskToPause();
    time.advance(Duration.ofHours(5));
    assertThat(run.state().isPaused()).isTrue();
    assertThat(time.await(run.pause())).isTrue();
    assertThat(scripted.order()).containsExactly(ScriptedTeam.PLAN, "implementer");
    assertThat(project.saves()).endsWith("v1");
    assertThat(muster().report(run.id(), false).state()).isEqualTo("paused");
    run.resume();
    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(scripted.order()).hasSize(4);
  }

  @Test
  void aPausedRunCanBeCancelled() {
    Run run = startAndAskToPause();
    run.cancel();
    assertEnded(finish(run), RunOutcome.CANCELLED, 1);
    assertThat(time.await(run.pause())).isFalse();
  }

  @Test
  void aPauseThatIsTakenBackInTimeNeverHappens() {
    scripted.plays("implementer", Script.says("Done.").pause(Duration.ofSeconds(10)));
    Run run = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(1));
    CompletableFuture<Boolean> paused = run.pause();
    run.resume();
    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(paused).isCompletedWithValue(false);
    assertThat(events(RunEvent.RunPaused.class)).isEmpty();
  }
}
