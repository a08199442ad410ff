package dev.muster.orchestration.run.domain;

import dev.muster.orchestration.run.domain.RunEvent.PauseRequested;
import dev.muster.orchestration.run.domain.RunEvent.RunPaused;
import dev.muster.orchestration.run.domain.RunEvent.RunResumed;
import dev.muster.orchestration.run.domain.RunEvent.TimeSpent;
import java.time.Duration;

/**
 * Whether a run may go on, and for how long it has.
 *
 * @param spent counted only under a time budget
 */
record Pace(Gear gear, Duration spent) {
  static final Pace NONE = new Pace(Gear.GOING, Duration.ZERO);

  enum Gear {
    GOING,
    PAUSING,
    PAUSED
  }

  Pace apply(RunEvent event) {
    if (event instanceof PauseRequested) {
      return new Pace(Gear.PAUSING, spent);
    }
    if (event instanceof RunPaused) {
      return new Pace(Gear.PAUSED, spent);
    }
    if (event instanceof RunResumed) {
      return new Pace(Gear.GOING, spent);
    }
    return event instanceof TimeSpent e ? new Pace(gear, e.total()) : this;
  }
}
