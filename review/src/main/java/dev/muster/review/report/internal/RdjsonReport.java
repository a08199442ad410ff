package dev.muster.review.report.internal;

import static dev.muster.review.report.internal.JsonText.object;

import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerStatus;
import java.util.List;
import java.util.stream.Stream;

/** The formats of reviewdog and GitLab, which are only lists of problems. */
public final class RdjsonReport {
  private RdjsonReport() {}

  public static String rdjson(ReviewReport report) {
    Stream<Object> gaps =
        ReportCaveat.in(report)
            .map(
                gap ->
                    diagnostic(
                        MarkdownText.text(gap.text()),
                        ReportCaveat.place(report),
                        gap.blocks() ? "ERROR" : "WARNING",
                        gap.rule()));
    return JsonText.write(
        object("source", object("name", "muster"))
            .put(
                "diagnostics",
                Stream.concat(
                    gaps, report.findings().stream().map(finding -> diagnostic(finding, report)))));
  }

  /** By default reviewdog drops what touches no added line, so that is moved to the nearest. */
  private static Object diagnostic(Finding finding, ReviewReport report) {
    Location own = ReportText.place(finding, report);
    Location shown =
        report
            .addedLineNear(finding.location())
            .filter(
                added ->
                    !added.file().equals(own.file())
                        || added.line() < own.line()
                        || added.line() > own.endLine())
            .orElse(own);
    String severity =
        switch (ReportText.weight(finding)) {
          case CRITICAL, HIGH -> "ERROR";
          case MEDIUM -> "WARNING";
          case LOW -> "INFO";
        };
    return diagnostic(
        String.join("\n\n", MarkdownText.finding(finding, !shown.equals(finding.location()))),
        shown,
        severity,
        ReportText.rule(finding));
  }

  /**
   * Its message is posted as a comment, and so is Markdown. With no column, a range is inclusive.
   */
  private static Object diagnostic(String message, Location at, String severity, String rule) {
    Object range =
        object("start", object("line", at.line())).put("end", object("line", at.endLine()));
    return object("message", message)
        .put("location", object("path", at.file()).put("range", range))
        .put("severity", severity)
        .put("code", object("value", rule));
  }

  /**
   * GitLab shows what the target branch's report lacks. The diff is empty there, and a mark in that
   * report would hide the mark of every incomplete review.
   */
  public static String gitLab(ReviewReport report) {
    boolean emptyDiff =
        Stream.of(report.reviewed(), report.unreviewed(), report.excluded()).allMatch(List::isEmpty)
            && report.reviewers().stream()
                .allMatch(reviewer -> reviewer.status() == ReviewerStatus.SKIPPED);
    Stream<Object> gaps =
        ReportCaveat.in(report)
            .filter(gap -> !emptyDiff)
            .map(
                gap ->
                    issue(
                        gap.text(),
                        gap.rule(),
                        gap.id(),
                        gap.blocks() ? "blocker" : "major",
                        ReportCaveat.place(report)));
    return JsonText.write(
        Stream.concat(gaps, report.findings().stream().map(finding -> issue(finding, report))));
  }

  private static Object issue(Finding finding, ReviewReport report) {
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

  private static Object issue(
      String description, String check, String fingerprint, String severity, Location at) {
    return object("description", description)
        .put("check_name", check)
        .put("fingerprint", fingerprint)
        .put("severity", severity)
        .put("location", object("path", at.file()).put("lines", object("begin", at.line())));
  }
}
