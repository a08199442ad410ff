package dev.muster.core.session.domain;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * @param armedAt when the awaited tick was asked for
 * @param elapsed the sum of the delays so far, which no sleep or clock change can stretch
 */
record WatchdogValue(
    Status status,
    Instant quietSince,
    Instant armedAt,
    Duration delay,
    Duration elapsed,
    long ticks)
    implements Watchdog {
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(10);
  private static final Duration TOLERANCE = Duration.ofSeconds(5);

  static Watchdog start(SessionLimits limits, Instant now) {
    Duration delay = delay(limits, limits.turnTime(), Duration.ZERO);
    return new WatchdogValue(Status.WATCHING, now, now, delay, Duration.ZERO, 0);
  }

  @Override
  public Watchdog progressed(Instant now) {
    // A clock that is set back and forth between two ticks must not age the progress.
    Instant at = now.isBefore(armedAt) ? armedAt.plus(delay) : now;
    return new WatchdogValue(status, at, armedAt, delay, elapsed, ticks);
  }

  @Override
  public Watchdog ticked(SessionLimits limits, Tier tier, Instant now) {
    if (status != Status.WATCHING) {
      return this;
    }
    Optional<Duration> allowed = limits.silence(tier);
    boolean clockJumped = Duration.between(armedAt.plus(delay), now).abs().compareTo(TOLERANCE) > 0;
    Instant since = clockJumped || allowed.isEmpty() || quietSince.isAfter(now) ? now : quietSince;
    Duration left = allowed.orElse(LONGEST_DELAY).minus(Duration.between(since, now));
    Duration total = elapsed.plus(delay);
    if (left.isNegative() || left.isZero()) {
      return new WatchdogValue(Status.STALLED, since, now, Duration.ZERO, total, ticks + 1);
    }
    if (total.compareTo(limits.turnTime()) >= 0) {
      return new WatchdogValue(Status.OVERTIME, since, now, Duration.ZERO, total, ticks + 1);
    }
    return new WatchdogValue(status, since, now, delay(limits, left, total), total, ticks + 1);
  }

  /** No longer than any allowance, since the turn may move to any tier before the next tick. */
  private static Duration delay(SessionLimits limits, Duration left, Duration elapsed) {
    return Stream.concat(
            Stream.of(LONGEST_DELAY, left, limits.turnTime().minus(elapsed)),
            Stream.of(Tier.values()).flatMap(tier -> limits.silence(tier).stream()))
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }
}
