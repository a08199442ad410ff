package dev.muster.convergence.collision.domain;

import static java.util.Objects.requireNonNull;

/**
 * What came of checking a trial merge.
 *
 * @param text the output that says what failed, or why the outcome is unknown
 */
public record TrialVerdict(Outcome outcome, String text) {
  /** How a check ended. */
  public enum Outcome {
    PASSED,
    FAILED,
    /** It could not be run, or not to its end. This blames nobody. */
    UNKNOWN
  }

  public TrialVerdict {
    requireNonNull(outcome, "outcome");
    requireNonNull(text, "text");
  }

  public static TrialVerdict passed() {
    return new TrialVerdict(Outcome.PASSED, "");
  }

  public static TrialVerdict failed(String output) {
    return new TrialVerdict(Outcome.FAILED, output);
  }

  public static TrialVerdict unknown(String reason) {
    return new TrialVerdict(Outcome.UNKNOWN, reason);
  }
}
