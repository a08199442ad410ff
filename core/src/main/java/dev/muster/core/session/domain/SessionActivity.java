package dev.muster.core.session.domain;

import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.text.internal.Rope;
import java.util.Optional;

/**
 * The part of a session's state that ends with its driver: what it is waiting for right now.
 *
 * @param closing whether to shut down once the current turn is delivered
 * @param heard what the agent has reported lately; saved folds have it under this name
 */
record SessionActivity(
    Phase phase,
    boolean closing,
    Origin origin,
    Optional<Watchdog> watchdog,
    Batch batch,
    RepeatedText repeatedText,
    WaitingCalls waits,
    RecentAgentEvents heard,
    Interjections interjections) {
  static final SessionActivity NONE =
      new SessionActivity(
          Phase.IDLE,
          false,
          Origin.PROMPTED,
          Optional.empty(),
          Batch.NONE,
          RepeatedText.NONE,
          WaitingCalls.NONE,
          RecentAgentEvents.NONE,
          Interjections.NONE);

  /** How this driver got the turn. */
  enum Origin {
    PROMPTED,
    REATTACHED,
    REATTACHED_WITH_EVENTS
  }

  /**
   * Streamed pieces that are not in the journal yet.
   *
   * @param call given if they are what that call printed
   * @param timed whether a flush timer is on its way
   */
  record Batch(Rope text, boolean reasoning, Optional<String> call, boolean timed) {
    static final Batch NONE = new Batch(Rope.EMPTY, false, Optional.empty(), false);
  }

  SessionActivity in(Phase phase) {
    return new SessionActivity(
        phase, closing, origin, watchdog, batch, repeatedText, waits, heard, interjections);
  }

  /** In a phase, with nothing left of the turn before. */
  SessionActivity reset(Phase phase) {
    return (closing ? NONE.toClose() : NONE).in(phase);
  }

  SessionActivity toClose() {
    return new SessionActivity(
        phase, true, origin, watchdog, batch, repeatedText, waits, heard, interjections);
  }

  SessionActivity with(Origin origin) {
    return new SessionActivity(
        phase, closing, origin, watchdog, batch, repeatedText, waits, heard, interjections);
  }

  SessionActivity with(Watchdog watchdog) {
    return new SessionActivity(
        phase,
        closing,
        origin,
        Optional.of(watchdog),
        batch,
        repeatedText,
        waits,
        heard,
        interjections);
  }

  SessionActivity with(Batch batch) {
    return new SessionActivity(
        phase, closing, origin, watchdog, batch, repeatedText, waits, heard, interjections);
  }

  SessionActivity with(RepeatedText repeatedText) {
    return new SessionActivity(
        phase, closing, origin, watchdog, batch, repeatedText, waits, heard, interjections);
  }

  SessionActivity with(WaitingCalls waits) {
    return new SessionActivity(
        phase, closing, origin, watchdog, batch, repeatedText, waits, heard, interjections);
  }

  SessionActivity with(RecentAgentEvents heard) {
    return new SessionActivity(
        phase, closing, origin, watchdog, batch, repeatedText, waits, heard, interjections);
  }

  SessionActivity with(Interjections interjections) {
    return new SessionActivity(
        phase, closing, origin, watchdog, batch, repeatedText, waits, heard, interjections);
  }
}
