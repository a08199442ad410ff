package dev.muster.convergence.radar.internal;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.nudge.spi.NudgeDelivery;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BooleanSupplier;

/** Hands nudges to the host. */
public final class HostRoute implements Route {
  private static final Duration LIMIT = Duration.ofMinutes(1);

  private final Engine engine;
  private final NudgeDelivery delivery;

  public HostRoute(Engine engine, NudgeDelivery delivery) {
    this.engine = engine;
    this.delivery = delivery;
  }

  @Override
  public boolean isLive() {
    return true;
  }

  @Override
  public BooleanSupplier whenFree() {
    return () -> true;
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
