package dev.muster.core.turn.domain;

import java.util.Locale;

/** How a turn ended. Only {@link #COMPLETED} is success. */
public enum TurnOutcome {
  /** The agent finished its answer. */
  COMPLETED,
  /** The agent was silent for longer than the watchdog allows. */
  STALLED,
  /** The agent kept repeating the same tool calls with the same results, or the same words. */
  LOOPING,
  /** The turn was stopped on request. */
  ABORTED,
  /** The answer was cut off by a limit, the model's or the session's. */
  TRUNCATED,
  /** The model declined, or gave up without a word after a permission was denied. */
  REFUSED,
  /** The agent, a required hook or the journal reported an error. */
  FAILED,
  /** The host stopped while the turn ran, and the turn could not be picked up again. */
  INTERRUPTED;

  /** The name in lower case, as the command line and the prompts write it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
