package dev.muster.review;

import dev.muster.review.finding.domain.ReviewReport;

/**
 * The most that a {@link ReportFormat#GITHUB} review may do; a verdict that would do more is a
 * comment. GitHub refuses the whole review if its author may not do what it asks.
 */
public enum GitHubEvent {
  /** All that the author of a pull request may do. */
  COMMENT,
  /** The default, which the token of a GitHub Actions job may do. */
  REQUEST_CHANGES,
  /** Approves too, if the report knows {@code commit()}, so that a later push is not approved. */
  APPROVE;

  /** The event for a report, if this is the most that its review may do. */
  GitHubEvent forReport(ReviewReport report) {
    GitHubEvent wanted =
        switch (report.verdict()) {
          case APPROVE -> report.commit().isPresent() ? APPROVE : COMMENT;
          case CHANGES_REQUESTED -> REQUEST_CHANGES;
          case INCOMPLETE -> COMMENT;
        };
    return wanted.compareTo(this) <= 0 ? wanted : COMMENT;
  }
}
