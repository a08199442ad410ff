package dev.muster.convergence.nudge.internal;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.nudge.spi.NudgeDelivery;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** How nudges reach one session. It is used on the scheduler, and does not block. */
public interface NudgeChannel {
  /** Hands nudges to the host, which has a minute to take each. */
  static NudgeChannel toHost(Engine engine, NudgeDelivery delivery) {
    return (nudge, again, giveUp) -> {
      BlockingCall<CompletionStage<?>> call =
          BlockingCall.start(engine.executor(), () -> delivery.deliver(nudge));
      CompletableFuture<?> delivered = call.result().thenCompose(stage -> stage.thenRun(() -> {}));
      Supplier<CompletableFuture<Object>> either = () -> CompletableFuture.anyOf(delivered, giveUp);
      return engine
          .within(Duration.ofMinutes(1), "delivering the nudge", either)
          .whenComplete((done, failure) -> call.interrupt());
    };
  }

  /** Whether there is still anyone to tell. */
  default boolean isLive() {
    return true;
  }

  /** Tells, each time that it is asked, whether what the session is doing now has ended. */
  default BooleanSupplier whenFree() {
    return () -> true;
  }

  /**
   * Fails if the nudge did not arrive.
   *
   * @param again whether it may have been delivered before
   * @param giveUp completes when the outcome is no longer wanted
   */
  CompletableFuture<?> deliver(Nudge nudge, boolean again, CompletableFuture<?> giveUp);
}
