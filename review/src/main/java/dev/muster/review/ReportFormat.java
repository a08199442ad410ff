package dev.muster.review;

import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.report.internal.GitHubReport;
import dev.muster.review.report.internal.GitLabReport;
import dev.muster.review.report.internal.JsonReport;
import dev.muster.review.report.internal.MarkdownReport;
import dev.muster.review.report.internal.RdjsonReport;
import dev.muster.review.report.internal.RowsReport;
import dev.muster.review.report.internal.SarifReport;
import java.util.Locale;

/** The forms in which a report can be written. More may be added. In each, findings stay text. */
public enum ReportFormat {
  /** For people. */
  MARKDOWN("review.md"),
  /** All of the report but the raw answers, on one line, with a version. */
  JSON("review.json"),
  /** The rows that reviewers write, one for each merged finding. */
  ROWS("review.txt"),
  /** SARIF 2.1.0, as GitHub's code scanning takes it. */
  SARIF("review.sarif"),
  /** The body of GitHub's request to create a review of a pull request. */
  GITHUB("review.github.json"),
  /** The diagnostic format of reviewdog. */
  RDJSON("review.rdjson"),
  /** GitLab's Code Quality report. */
  GITLAB("review.gitlab.json");

  private final String fileName;

  ReportFormat(String fileName) {
    this.fileName = fileName;
  }

  /** The name in lower case, as the command line writes it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** What {@link ReviewFiles#write} calls its file. */
  public String fileName() {
    return fileName;
  }

  /** The report in this form. It ends in a line feed, and holds nothing that steers a terminal. */
  public String write(ReviewReport report) {
    return write(report, GitHubEvent.REQUEST_CHANGES);
  }

  /** As {@link #write(ReviewReport)}, with the most that GitHub's review may do. */
  public String write(ReviewReport report, GitHubEvent most) {
    return switch (this) {
      case MARKDOWN -> MarkdownReport.write(report);
      case JSON -> JsonReport.write(report);
      case ROWS -> RowsReport.write(report);
      case SARIF -> SarifReport.write(report);
      case GITHUB -> GitHubReport.write(report, most.forReport(report).name());
      case RDJSON -> RdjsonReport.write(report);
      case GITLAB -> GitLabReport.write(report);
    };
  }
}
