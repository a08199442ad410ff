package dev.muster.review.report.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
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
  private static final int MAX_COMMENTS = 30;

  /** GitHub takes 65,536 characters. */
  private static final int MAX_BODY = 65_000;

  private GitHubReport() {}

  /** The event is one of GitHub's, such as {@code COMMENT}. */
  public static String write(ReviewReport report, String event) {
    ArrayNode comments = Json.array();
    List<Finding> rest = new ArrayList<>();
    for (Finding finding : report.findings()) {
      if (finding.anchored() && !finding.dismissed() && comments.size() < MAX_COMMENTS) {
        comments.add(comment(finding));
      } else {
        rest.add(finding);
      }
    }
    ObjectNode request = Json.object().put("event", event);
    report.commit().ifPresent(commit -> request.put("commit_id", commit));
    request.put("body", cut(MarkdownReport.write(report, rest, "Findings that are not inline")));
    return ReportText.json(request.set("comments", comments));
  }

  private static ObjectNode comment(Finding finding) {
    Location at = finding.location();
    String side = finding.inDeletedFile() ? "LEFT" : "RIGHT";
    ObjectNode comment = Json.object().put("path", at.file());
    if (at.endLine() > at.line()) {
      comment.put("start_line", at.line()).put("start_side", side);
    }
    return comment
        .put("line", at.endLine())
        .put("side", side)
        .put("body", cut(String.join("\n\n", MarkdownText.finding(finding, false))));
  }

  /** At the end of a line, since half of a code span would be markup. */
  private static String cut(String text) {
    if (text.length() <= MAX_BODY) {
      return text;
    }
    return text.substring(0, text.lastIndexOf('\n', MAX_BODY) + 1)
        + "\nThe rest is past GitHub's limit, and is in the JSON report.\n";
  }
}
