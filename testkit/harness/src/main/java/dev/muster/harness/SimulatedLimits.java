package dev.muster.harness;

import dev.muster.core.session.domain.SessionLimits;
import java.time.Duration;

/** The simulated sessions' limits: all different, and short enough for a schedule to reach. */
final class SimulatedLimits {
  static final Duration AFTER_RESTART = Duration.ofSeconds(10);
  static final Duration IDLE = Duration.ofSeconds(20);
  static final Duration PATIENT = Duration.ofSeconds(40);
  static final Duration TOOL = Duration.ofSeconds(60);
  static final int LOOP_ROUNDS = 4;

  /** The longest time between two of the watchdog's looks. */
  static final Duration TICK = Duration.ofSeconds(10);

  static final SessionLimits SESSION =
      SessionLimits.builder()
          .afterRestart(AFTER_RESTART)
          .idle(IDLE)
          .patient(PATIENT)
          .tool(TOOL)
          .permission(Duration.ofSeconds(30))
          .open(Duration.ofSeconds(15))
          .turnTime(Duration.ofMinutes(4))
          .loopRounds(LOOP_ROUNDS)
          .retries(2, Duration.ofSeconds(1))
          .queue(2)
          .compactAfter(600)
          .build();

  private SimulatedLimits() {}
}
