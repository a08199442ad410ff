package dev.muster.examples.command;

import dev.muster.review.finding.domain.ReviewReport;

/** The command's exit codes. */
final class ExitCodes {
  static final int SUCCESS = 0;
  static final int OTHER_OUTCOME = 1;
  static final int BAD_INPUT = 2;
  static final int NO_VERDICT = 3;

  private ExitCodes() {}

  static int of(ReviewReport report) {
    return switch (report.verdict()) {
      case APPROVE -> SUCCESS;
      case CHANGES_REQUESTED -> OTHER_OUTCOME;
      case INCOMPLETE -> NO_VERDICT;
    };
  }

  /** For the outcome of a rewind or an apply. */
  static int ofFiles(String outcome) {
    return switch (outcome) {
      case "applied", "planned" -> SUCCESS;
      case "unfinished" -> NO_VERDICT;
      default -> OTHER_OUTCOME;
    };
  }
}
