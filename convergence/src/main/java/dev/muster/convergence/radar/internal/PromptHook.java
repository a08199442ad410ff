package dev.muster.convergence.radar.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Adds a nudge to a session's next prompt, and counts it as delivered once that turn has run. */
final class PromptHook implements TurnHook {
  private final RadarDriver driver;
  private final Courier courier;

  /** By session, since each has one turn at a time. */
  private final Map<String, Nudge> carried = new ConcurrentHashMap<>();

  PromptHook(RadarDriver driver, Courier courier) {
    this.driver = driver;
    this.courier = courier;
  }

  @Override
  public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    carried.remove(turn.session());
    if (driver.isStopped()) {
      return completedFuture(prompt);
    }
    return driver
        .onScheduler(() -> courier.collect(turn.name()))
        .thenApply(
            nudge -> {
              nudge.ifPresent(found -> carried.put(turn.session(), found));
              return nudge.map(found -> prompt.withText(found.text())).orElse(prompt);
            });
  }

  @Override
  public CompletionStage<Void> after(Context turn, TurnResult result) {
    Nudge nudge = carried.remove(turn.session());
    return nudge == null || (SessionRoute.isLost(result.outcome()) && result.text().isEmpty())
        ? CompletableFuture.allOf()
        : driver.onScheduler(() -> courier.delivered(nudge)).thenRun(() -> {});
  }

  @Override
  public CompletionStage<Void> abandoned(Context turn) {
    carried.remove(turn.session());
    return CompletableFuture.allOf();
  }
}
