package dev.muster.review;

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
  APPROVE
}
