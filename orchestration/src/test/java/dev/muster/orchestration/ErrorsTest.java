package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.spi.RunEffects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An {@link Error} on Muster's own threads ends the run, and lets Muster close. */
@Timeout(60)
class ErrorsTest extends GitRuns {
  private void assertFailsAndResumes(Muster muster) {
    try (muster) {
      RunResult failed = start(muster).await();
      assertThat(failed.outcome()).isEqualTo(RunOutcome.FAILED);
      assertThat(failed.reason()).contains("OutOfMemoryError");
      assertThat(failed.canBeResumed()).isTrue();
      RunResult resumed = muster.resume(failed.run()).await();
      assertThat(resumed.outcome()).as(resumed.reason()).isEqualTo(RunOutcome.COMPLETED);
    }
    assertThat(scripted.agent().openSessions()).isZero();
  }

  private Muster.Builder builder() {
    return Muster.builder()
        .project(user.root())
        .state(temp.resolve("state"))
        .agent(scripted.agent());
  }

  @ParameterizedTest
  @ValueSource(strings = {"scheduler", "executor"})
  void inAnyTask(String thread) {
    AtomicBoolean thrown = new AtomicBoolean();

    Agent agent =
        context -> {
          if (context.name().equals("implementer") && !thrown.getAndSet(true)) {
            Executor on = thread.equals("scheduler") ? context.scheduler() : context.executor();
            scripted.plays(
                "implementer",
                Script.empty()
                    .run(
                        folder ->
                            on.execute(
                                () -> {
                                  throw new OutOfMemoryError("scripted");
                                }))
                    .hang(),
                Script.says("Done."));
          }
          return scripted.agent().open(context);
        };
    assertFailsAndResumes(builder().agent(agent).build());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"WorkspaceReady", "TextStreamed", "TurnEnded", "MemberTurnEnded", "RunEnded"})
  void whileAnEventIsStored(String type) {
    AtomicBoolean thrown = new AtomicBoolean();
    Journal journal =
        new CrashingJournal()
            .failingFrom(
                appends -> {
                  if (appends.get(0).events().stream().anyMatch(event -> event.type().equals(type))
                      && !thrown.getAndSet(true)) {
                    throw new OutOfMemoryError("scripted");
                  }
                  return false;
                });
    assertFailsAndResumes(builder().sharedJournal(journal).build());
  }

  @Test
  void whileWorkIsSaved() {
    AtomicBoolean thrown = new AtomicBoolean();
    assertFailsAndResumes(
        builder()
            .effects(
                own ->
                    new RunEffects() {
                      @Override
                      public CompletionStage<RunInput.Answer> perform(RunEffect.Task task) {
                        if (task instanceof RunEffect.SaveWork && !thrown.getAndSet(true)) {
                          throw new OutOfMemoryError("scripted");
                        }
                        return own.perform(task);
                      }

                      @Override
                      public void stop(long step) {
                        own.stop(step);
                      }

                      @Override
                      public CompletionStage<Void> release() {
                        return own.release();
                      }

                      @Override
                      public CompletionStage<Void> close() {
                        return own.close();
                      }
                    })
            .build());
  }
}
