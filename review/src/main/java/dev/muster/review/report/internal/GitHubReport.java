package dev.muster.review.report.internal;

import static dev.muster.review.report.internal.JsonText.object;

import dev.muster.review.GitHubEvent;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.ArrayList;
import java.util.List;

/**
 * The body of a request to create a review. One comment outside a hunk would have it all refused.
 */
public final class GitHubReport {
  /** With more at once, GitHub may take the request for abuse. */
  private static final int COMMENTS = 30;

  /** GitHub takes 65,536 characters. */
  private static final int BODY = 65_000;

  private GitHubReport() {}

  public static String write(ReviewReport report, GitHubEvent most) {
    List<Finding> inline = new ArrayList<>();
    List<Finding> rest = new ArrayList<>();
    report
        .findings()
        .forEach(
            finding ->
                (finding.anchored() && !finding.dismissed() && inline.size() < COMMENTS
                        ? inline
                        : rest)
                    .add(finding));
    GitHubEvent wanted =
        switch (report.verdict()) {
          case APPROVE -> report.commit().isPresent() ? GitHubEvent.APPROVE : GitHubEvent.COMMENT;
          case CHANGES_REQUESTED -> GitHubEvent.REQUEST_CHANGES;
          case INCOMPLETE -> GitHubEvent.COMMENT;
        };
    return JsonText.write(
        object("event", wanted.compareTo(most) <= 0 ? wanted : GitHubEvent.COMMENT)
            .putIf(report.commit().isPresent(), "commit_id", report.commit().orElse(""))
            .put("body", cut(MarkdownReport.write(report, rest, "Findings that are not inline")))
            .put("comments", inline.stream().map(GitHubReport::comment)));
  }

  private static Object comment(Finding finding) {
    Location at = finding.location();
    String side = finding.inDeletedFile() ? "LEFT" : "RIGHT";
    boolean range = at.endLine() > at.line();
    return object("path", at.file())
        .putIf(range, "start_line", at.line())
        .putIf(range, "start_side", side)
        .put("line", at.endLine())
        .put("side", side)
        .put("body", cut(String.join("\n\n", MarkdownText.finding(finding, false))));
  }

  /** At the end of a line, since half of a code span would be markup. */
  private static String cut(String text) {
    if (text.length() <= BODY) {
      return text;
    }
    return text.substring(0, text.lastIndexOf('\n', BODY) + 1)
        + "\nThe rest is past GitHub's limit, and is in the JSON report.\n";
  }
}
