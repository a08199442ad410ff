package dev.muster.core.session.domain;

import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.text.internal.Rope;
import java.util.Optional;

/**
 * The part of a session's state that ends with its driver: what it is waiting for right now.
 *
 * @param closing whether to shut down once the current turn is delivered
 */
record Activity(
    Phase phase,
    boolean closing,
    Origin origin,
    Optional<Watchdog> watchdog,
    Batch batch,
    RepeatedText repeatedText,
    Waits waits,
    Heard heard) {
  static final Activity NONE =
      new Activity(
          Phase.IDLE,
          false,
          Origin.PROMPTED,
          Optional.empty(),
          Batch.NONE,
          RepeatedText.NONE,
          Waits.NONE,
          Heard.NONE);

  /** How this driver came by the turn. */
  enum Origin {
    PROMPTED,
    REATTACHED,
    REATTACHED_AND_HEARD
  }

  /**
   * Streamed pieces that are not in the journal yet.
   *
   * @param timed whether a flush timer is on its way
   */
  record Batch(Rope text, boolean reasoning, boolean timed) {
    static final Batch NONE = new Batch(Rope.EMPTY, false, false);
  }

  Activity in(Phase phase) {
    return new Activity(phase, closing, origin, watchdog, batch, repeatedText, waits, heard);
  }

  /** In a phase, with nothing left of the turn before. */
  Activity afresh(Phase phase) {
    return new Activity(
        phase,
        closing,
        Origin.PROMPTED,
        Optional.empty(),
        Batch.NONE,
        RepeatedText.NONE,
        Waits.NONE,
        Heard.NONE);
  }

  Activity toClose() {
    return new Activity(phase, true, origin, watchdog, batch, repeatedText, waits, heard);
  }

  Activity with(Origin origin) {
    return new Activity(phase, closing, origin, watchdog, batch, repeatedText, waits, heard);
  }

  Activity with(Watchdog watchdog) {
    return new Activity(
        phase, closing, origin, Optional.of(watchdog), batch, repeatedText, waits, heard);
  }

  Activity with(Batch batch) {
    return new Activity(phase, closing, origin, watchdog, batch, repeatedText, waits, heard);
  }

  Activity with(RepeatedText repeatedText) {
    return new Activity(phase, closing, origin, watchdog, batch, repeatedText, waits, heard);
  }

  Activity with(Waits waits) {
    return new Activity(phase, closing, origin, watchdog, batch, repeatedText, waits, heard);
  }

  Activity with(Heard heard) {
    return new Activity(phase, closing, origin, watchdog, batch, repeatedText, waits, heard);
  }
}
