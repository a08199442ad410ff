package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Tells an agent that waits from one that is stuck. Both repeat their calls and get the same
 * results, but the first spends its time inside a call that has nothing to complain of. It gets as
 * long as one silent tool would.
 *
 * @param since when each open call began to run
 * @param quickCalls how many calls have ended since the last wait
 * @param total the time in waits since the calls began to repeat
 */
record WaitingCalls(Map<String, Instant> since, int quickCalls, Duration total) {
  static final WaitingCalls NONE =
      new WaitingCalls(Map.of(), RepeatedCalls.LONGEST_ROUND, Duration.ZERO);

  private static final Duration SHORTEST = Duration.ofSeconds(1);

  /** The wait for permission is not the call's own, and a denial is a quick call. */
  WaitingCalls answered(String call, boolean allowed, Instant now) {
    return allowed ? began(call, now) : ended(call, false, true, now);
  }

  /** Also for a call that has only now been described in full. */
  WaitingCalls began(String call, Instant now) {
    return new WaitingCalls(Immutable.with(since, call, now), quickCalls, total);
  }

  /**
   * @param quiet whether it succeeded, or at least printed nothing
   * @param repeating whether it ends a round that was made before
   */
  WaitingCalls ended(String call, boolean quiet, boolean repeating, Instant now) {
    Duration took = Duration.between(since.getOrDefault(call, now), now);
    boolean waited = quiet && took.compareTo(SHORTEST) >= 0;
    return new WaitingCalls(
        Immutable.without(since, call),
        waited ? 0 : Math.min(quickCalls + 1, RepeatedCalls.LONGEST_ROUND),
        (repeating ? total : Duration.ZERO).plus(waited ? took : Duration.ZERO));
  }

  boolean explainRepeats(Duration limit) {
    return quickCalls < RepeatedCalls.LONGEST_ROUND && total.compareTo(limit) < 0;
  }
}
