package dev.muster.convergence.nudge.internal;

import dev.muster.convergence.nudge.domain.Nudge;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** How nudges reach one session. It is used on the scheduler, and does not block. */
public interface NudgeChannel {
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
