package dev.muster.core.session.domain;

import java.time.Duration;
import java.time.Instant;

/**
 * Decides when a turn has been silent, or has run, for too long. Immutable, and equal by value.
 *
 * <p>It asks to be ticked at least every ten seconds rather than once at its deadline. A tick that
 * the wall clock puts far from its due time shows that the computer slept or that the clock was
 * set, whichever way the platform's timers treat those. That time says nothing about the agent, so
 * it gets a full allowance again.
 */
public sealed interface Watchdog permits WatchdogValue {
  /** Begins to watch a turn that may take as long as the limits allow. */
  static Watchdog start(SessionLimits limits, Instant now) {
    return start(limits, limits.turnTime(), now);
  }

  /** Begins to watch a turn that may take this long in all. */
  static Watchdog start(SessionLimits limits, Duration turnTime, Instant now) {
    return WatchdogValue.start(limits, turnTime, now);
  }

  /** The agent made progress, or was given the answer that it waited for. */
  Watchdog progressed(Instant now);

  /** The {@link #delay} has passed. Once the status is not watching, nothing changes. */
  Watchdog ticked(SessionLimits limits, Tier tier, Instant now);

  Status status();

  /** The time from the start or the latest tick to the next one. */
  Duration delay();

  /** How many ticks it has had, by which a repeated timer can be told from the awaited one. */
  long ticks();

  /** What the watchdog has concluded. */
  enum Status {
    WATCHING,
    /** Silent for the whole of its tier's allowance. */
    STALLED,
    /** At the limit on a turn's time. */
    OVERTIME
  }

  /** Which allowance a turn has. The first that applies wins. */
  enum Tier {
    /** A permission request or a question is open: the clock stops. */
    AWAITING_PERMISSION,
    /** Reattached to after a restart, with no event since. */
    RESTARTED,
    /** A tool is running. */
    TOOL,
    /** A team member's turn, or a reattached one that has had events. */
    PATIENT,
    /** Any other. */
    IDLE
  }
}
