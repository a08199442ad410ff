package dev.muster.convergence.nudge.internal;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.nudge.spi.NudgeDelivery;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Hands nudges to the host. */
public final class HostNudgeChannel implements NudgeChannel {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private final Engine engine;
  private final NudgeDelivery delivery;

  public HostNudgeChannel(Engine engine, NudgeDelivery delivery) {
    this.engine = engine;
    this.delivery = delivery;
  }

  @Override
  public CompletableFuture<?> deliver(Nudge nudge, boolean again, CompletableFuture<?> giveUp) {
    BlockingCall<CompletionStage<?>> call =
        BlockingCall.start(engine.executor(), () -> delivery.deliver(nudge));
    CompletableFuture<?> delivered = call.result().thenCompose(stage -> stage.thenRun(() -> {}));
    return engine
        .within(LIMIT, "delivering the nudge", () -> CompletableFuture.anyOf(delivered, giveUp))
        .whenComplete((done, failure) -> call.interrupt());
  }
}
