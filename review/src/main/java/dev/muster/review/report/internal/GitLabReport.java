package dev.muster.review.report.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerStatus;
import java.util.List;
import java.util.stream.Stream;

/** GitLab's Code Quality report. */
public final class GitLabReport {
  private GitLabReport() {}

  public static String write(ReviewReport report) {
    ArrayNode issues = Json.array();
    // GitLab shows what the target branch's report lacks. The diff is empty there, and a caveat in
    // that report would hide the caveat of every incomplete review.
    if (!hasEmptyDiff(report)) {
      for (ReportCaveat caveat : ReportCaveat.in(report)) {
        String severity = caveat.blocks() ? "blocker" : "major";
        issues.add(
            issue(caveat.text(), caveat.rule(), caveat.id(), severity, ReportCaveat.place(report)));
      }
    }
    report.findings().forEach(finding -> issues.add(issue(finding, report)));
    return ReportText.json(issues);
  }

  private static boolean hasEmptyDiff(ReviewReport report) {
    return Stream.of(report.reviewed(), report.unreviewed(), report.excluded())
            .allMatch(List::isEmpty)
        && report.reviewers().stream().allMatch(each -> each.status() == ReviewerStatus.SKIPPED);
  }

  private static ObjectNode issue(Finding finding, ReviewReport report) {
    String severity =
        switch (finding.severity()) {
          case CRITICAL -> "blocker";
          case HIGH -> "critical";
          case MEDIUM -> "major";
          case LOW -> "minor";
        };
    return issue(
        ReportText.message(finding),
        ReportText.rule(finding),
        finding.fingerprint(),
        finding.dismissed() ? "info" : severity,
        ReportText.place(finding, report));
  }

  private static ObjectNode issue(
      String description, String check, String fingerprint, String severity, Location at) {
    ObjectNode json =
        Json.object()
            .put("description", description)
            .put("check_name", check)
            .put("fingerprint", fingerprint)
            .put("severity", severity);
    json.putObject("location").put("path", at.file()).putObject("lines").put("begin", at.line());
    return json;
  }
}
