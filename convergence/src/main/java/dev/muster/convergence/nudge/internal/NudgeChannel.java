package dev.muster.convergence.nudge.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.nudge.spi.NudgeDelivery;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** How nudges reach one session. It is used on the scheduler, and does not block. */
public interface NudgeChannel {
  /** Hands nudges to the host, which has a minute to take each. */
  static NudgeChannel toHost(Engine engine, NudgeDelivery delivery) {
    return new NudgeChannel() {
      @Override
      public boolean isAtWork() {
        return delivery.isAtWork();
      }

      @Override
      public CompletableFuture<Boolean> deliver(
          Nudge nudge, boolean again, CompletableFuture<?> giveUp) {
        BlockingCall<CompletionStage<?>> call =
            BlockingCall.start(engine.executor(), () -> delivery.deliver(nudge));
        CompletableFuture<?> delivered =
            call.result().thenCompose(stage -> stage.thenRun(() -> {}));
        Supplier<CompletableFuture<Object>> either =
            () -> CompletableFuture.anyOf(delivered, giveUp);
        return engine
            .within(Duration.ofMinutes(1), "delivering the nudge", either)
            .whenComplete((done, failure) -> call.interrupt())
            .thenApply(done -> true);
      }
    };
  }

  boolean isAtWork();

  /** Whether a session that has finished can be given a turn to make room in. */
  default boolean givesTurns() {
    return true;
  }

  /** What the session was last asked to do; empty if that is not known. Never fails. */
  default CompletableFuture<String> task() {
    return completedFuture("");
  }

  /** The session collides with nobody now, so what still waits for its agent is untrue. */
  default void withdraw() {}

  /** Whether there is still anyone to tell. */
  default boolean isLive() {
    return true;
  }

  /** Whether no earlier nudge is still on its way. */
  default boolean isFree() {
    return true;
  }

  /**
   * Fails if the nudge did not arrive. It gives false if the turn that was to hear it ended first.
   *
   * @param again whether it may have been delivered before
   * @param giveUp completes when the outcome is no longer wanted
   */
  CompletableFuture<Boolean> deliver(Nudge nudge, boolean again, CompletableFuture<?> giveUp);
}
