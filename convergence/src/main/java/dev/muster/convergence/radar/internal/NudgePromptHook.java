package dev.muster.convergence.radar.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.nudge.internal.SessionNudgeChannel;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** Adds a nudge to a session's next prompt, and counts it as delivered once that turn has run. */
final class NudgePromptHook implements TurnHook {
  private final RadarDriver driver;
  private final NudgeSender nudges;

  /** By session, since each has one turn at a time. */
  private final Map<String, Nudge> addedToPrompt = new ConcurrentHashMap<>();

  NudgePromptHook(RadarDriver driver, NudgeSender nudges) {
    this.driver = driver;
    this.nudges = nudges;
  }

  @Override
  public CompletionStage<Prompt> before(Context turn, Prompt prompt) {
    addedToPrompt.remove(turn.session());
    if (driver.isStopped() || prompt.command().isPresent()) {
      return completedFuture(prompt);
    }
    return driver
        .onScheduler(() -> nudges.nudgeForPrompt(turn.name()))
        .thenApply(
            nudge -> {
              nudge.ifPresent(found -> addedToPrompt.put(turn.session(), found));
              return nudge.map(found -> prompt.withNotice(found.text())).orElse(prompt);
            });
  }

  @Override
  public CompletionStage<Void> after(Context turn, TurnResult result) {
    Nudge nudge = addedToPrompt.remove(turn.session());
    return nudge == null
            || (SessionNudgeChannel.isLost(result.outcome()) && result.text().isEmpty())
        ? CompletableFuture.allOf()
        : driver.onScheduler(() -> nudges.delivered(nudge)).thenRun(() -> {});
  }

  @Override
  public CompletionStage<Void> abandoned(Context turn) {
    addedToPrompt.remove(turn.session());
    return CompletableFuture.allOf();
  }
}
