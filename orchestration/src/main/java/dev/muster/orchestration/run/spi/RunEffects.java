package dev.muster.orchestration.run.spi;

import dev.muster.orchestration.run.domain.RunEffect;
import dev.muster.orchestration.run.domain.RunInput;
import java.util.concurrent.CompletionStage;

/**
 * Carries out one run's effects, and decides nothing. Muster's own does so in this process; a host
 * can wrap or replace it with {@code Muster.Builder.effects}.
 *
 * <p>Methods are called on the scheduler, after the events that caused the effect are durable, and
 * must not block.
 */
public interface RunEffects {
  /**
   * Begins a task.
   *
   * @return its answer, within a bounded time. A failed stage stands for {@link
   *     RunInput.TaskFailed}, unless a turn fails because the journal is unavailable: the run is
   *     then left to be resumed.
   */
  CompletionStage<RunInput.Answer> perform(RunEffect.Task task);

  /** Hurries a task to its end, if it can be; it is still answered. */
  void stop(long step);

  /**
   * Stops whatever still runs and ends the members' agents. The last call.
   *
   * @return completes when no process is left
   */
  CompletionStage<Void> close();

  /** As {@link #close}, for a run that has not ended: its sessions are left to be opened again. */
  CompletionStage<Void> release();
}
