package dev.muster.review.finding.domain;

import java.util.Locale;

/** How a reviewer's work ended. Only {@link #OK} counts. */
public enum ReviewerStatus {
  /** It finished, and gave findings or said that there are none. */
  OK,
  /** It met an error, declined, or gave no answer that can be read. */
  FAILED,
  /** It was stopped: by its own harness, a limit or a cancel. */
  ABORTED,
  /** It was never started. */
  SKIPPED;

  /** The name in lower case, as reports write it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
