package dev.muster.convergence.radar.internal;

import dev.muster.convergence.nudge.domain.Nudge;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** The way to one session. It is used on the scheduler, and does not block. */
public interface Route {
  /** Whether there is still anyone to tell. */
  boolean isLive();

  /** Tells, each time that it is asked, whether what the session is doing now has ended. */
  BooleanSupplier whenFree();

  /**
   * Fails if the nudge did not arrive.
   *
   * @param again whether it may have been delivered before
   * @param giveUp completes when the outcome is no longer wanted
   */
  CompletableFuture<?> deliver(Nudge nudge, boolean again, CompletableFuture<?> giveUp);
}
