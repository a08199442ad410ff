package dev.muster.review.report.internal;

import static dev.muster.review.report.internal.JsonText.object;

import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.stream.Stream;

/**
 * The formats that are only a list of problems. An incomplete review is one more entry, since an
 * empty list would read as clean.
 */
public final class LintReports {
  private static final String INCOMPLETE = "review-incomplete";

  private LintReports() {}

  public static String rdjson(ReviewReport report) {
    Stream<Object> gap =
        Plain.incomplete(report).stream()
            .map(
                text ->
                    object("message", Markdown.text(text))
                        .put("location", object("path", "."))
                        .put("severity", "ERROR")
                        .put("code", object("value", INCOMPLETE)));
    return JsonText.write(
        object("source", object("name", "muster"))
            .put(
                "diagnostics",
                Stream.concat(gap, report.findings().stream().map(LintReports::diagnostic))));
  }

  /**
   * Its message is posted as a comment, and so is Markdown. With no column, a range is inclusive.
   */
  private static Object diagnostic(Finding finding) {
    Object range =
        object("start", object("line", finding.location().line()))
            .put("end", object("line", finding.location().endLine()));
    String severity =
        switch (finding.severity()) {
          case CRITICAL, HIGH -> "ERROR";
          case MEDIUM -> "WARNING";
          case LOW -> "INFO";
        };
    return object(
            "message",
            String.join("\n\n", Markdown.finding(finding, !Plain.hasPresentLine(finding))))
        .put(
            "location",
            object("path", Plain.path(finding))
                .putIf(Plain.hasPresentLine(finding), "range", range))
        .put("severity", severity)
        .put("code", object("value", Plain.rule(finding)));
  }

  public static String gitLab(ReviewReport report) {
    Stream<Object> gap =
        Plain.incomplete(report).stream()
            .map(text -> issue(text, INCOMPLETE, INCOMPLETE, "blocker", ".", 1));
    return JsonText.write(Stream.concat(gap, report.findings().stream().map(LintReports::issue)));
  }

  /** GitLab requires a line, so a finding that has none is put at its file's first. */
  private static Object issue(Finding finding) {
    String severity =
        switch (finding.severity()) {
          case CRITICAL -> "blocker";
          case HIGH -> "critical";
          case MEDIUM -> "major";
          case LOW -> "minor";
        };
    return issue(
        Plain.message(finding),
        Plain.rule(finding),
        finding.fingerprint(),
        severity,
        Plain.path(finding),
        Plain.hasPresentLine(finding) ? finding.location().line() : 1);
  }

  private static Object issue(
      String description,
      String check,
      String fingerprint,
      String severity,
      String path,
      int line) {
    return object("description", description)
        .put("check_name", check)
        .put("fingerprint", fingerprint)
        .put("severity", severity)
        .put("location", object("path", path).put("lines", object("begin", line)));
  }
}
