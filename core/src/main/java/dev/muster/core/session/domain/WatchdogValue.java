package dev.muster.core.session.domain;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * @param armedAt when the awaited tick was asked for
 * @param timeLeft the turn's time less the delays so far, which no sleep or clock change stretches
 */
record WatchdogValue(
    Status status,
    Instant quietSince,
    Instant armedAt,
    Duration delay,
    Duration timeLeft,
    long ticks)
    implements Watchdog {
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(10);
  private static final Duration TOLERANCE = Duration.ofSeconds(5);

  static Watchdog start(SessionLimits limits, Duration turnTime, Instant now) {
    Duration delay = delay(limits, turnTime, turnTime);
    return new WatchdogValue(Status.WATCHING, now, now, delay, turnTime, 0);
  }

  @Override
  public Watchdog progressed(Instant now) {
    // A clock that is set back and forth between two ticks must not age the progress.
    Instant at = now.isBefore(armedAt) ? armedAt.plus(delay) : now;
    return new WatchdogValue(status, at, armedAt, delay, timeLeft, ticks);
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
    Duration rest = timeLeft.minus(delay);
    if (left.isNegative() || left.isZero()) {
      return new WatchdogValue(Status.STALLED, since, now, Duration.ZERO, rest, ticks + 1);
    }
    if (rest.isNegative() || rest.isZero()) {
      return new WatchdogValue(Status.OVERTIME, since, now, Duration.ZERO, rest, ticks + 1);
    }
    return new WatchdogValue(status, since, now, delay(limits, left, rest), rest, ticks + 1);
  }

  /** No longer than any allowance, since the turn may move to any tier before the next tick. */
  private static Duration delay(SessionLimits limits, Duration left, Duration timeLeft) {
    return Stream.concat(
            Stream.of(LONGEST_DELAY, left, timeLeft),
            Stream.of(Tier.values()).flatMap(tier -> limits.silence(tier).stream()))
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }
}
