package dev.muster.core.turn.internal.domain;

/**
 * A failure's reason: the problem, then whatever else the agent's process printed. That output is
 * for a person to read. It may be old or about anything, so no cause is drawn from it.
 */
public final class FailureText {
  private static final String STRAY_LINE = "; its last line that was no message: ";
  private static final String STANDARD_ERROR = "; its standard error ends: ";

  private FailureText() {}

  /** The reason for a problem. Either kind of output may be empty. */
  public static String of(String problem, String strayLine, String standardError) {
    return problem
        + (strayLine.isEmpty() ? "" : STRAY_LINE + strayLine)
        + (standardError.isEmpty() ? "" : STANDARD_ERROR + standardError);
  }

  static String problem(String reason) {
    return reason.split(STRAY_LINE + "|" + STANDARD_ERROR, 2)[0];
  }
}
