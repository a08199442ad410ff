package dev.muster.convergence.nudge.spi;

import dev.muster.convergence.nudge.domain.Nudge;
import java.util.concurrent.CompletionStage;

/** Takes nudges to one session, in a host's own way. */
@FunctionalInterface
public interface NudgeDelivery {
  /**
   * Takes charge of a nudge that is already in the journal. It is called on the executor for
   * blocking work, with one nudge at a time.
   *
   * <p>If it throws, fails or takes over a minute, the nudge is tried again, up to 8 times in all,
   * for as long as its collisions last. After a crash, a nudge that was delivered may come once
   * more: know it by its {@link Nudge#id}.
   *
   * @return completes once the nudge cannot be lost
   */
  CompletionStage<?> deliver(Nudge nudge);

  /**
   * Whether the session has a turn under way; by default it has. Of two that collide, one at work
   * is asked to make room before one that has finished. It must not block.
   */
  default boolean isAtWork() {
    return true;
  }
}
