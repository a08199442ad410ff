package dev.muster.review.report.internal;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.ReviewReport;
import java.util.List;

/** The diagnostics of reviewdog. It posts each message as a comment, so those are Markdown. */
public final class RdjsonReport {
  private RdjsonReport() {}

  public static String write(ReviewReport report) {
    ObjectNode json = Json.object();
    json.putObject("source").put("name", "muster");
    ArrayNode diagnostics = json.putArray("diagnostics");
    for (ReportCaveat caveat : ReportCaveat.in(report)) {
      String message = MarkdownText.escape(caveat.text());
      String severity = caveat.blocks() ? "ERROR" : "WARNING";
      diagnostics.add(diagnostic(message, ReportCaveat.place(report), severity, caveat.rule()));
    }
    for (Finding finding : report.findings()) {
      Location at = onAnAddedLine(finding, report);
      List<String> lines = MarkdownText.finding(finding, !at.equals(finding.location()));
      String severity = ReportText.level(finding, "ERROR", "WARNING", "INFO");
      diagnostics.add(
          diagnostic(String.join("\n\n", lines), at, severity, ReportText.rule(finding)));
    }
    return ReportText.json(json);
  }

  /** By default reviewdog drops what touches no added line, so that is moved to the nearest. */
  private static Location onAnAddedLine(Finding finding, ReviewReport report) {
    Location own = ReportText.place(finding, report);
    Location added = report.addedLineNear(finding.location()).orElse(own);
    boolean touches =
        added.file().equals(own.file())
            && added.line() >= own.line()
            && added.line() <= own.endLine();
    return touches ? own : added;
  }

  /** With no column, a range is inclusive. */
  private static ObjectNode diagnostic(String message, Location at, String severity, String rule) {
    ObjectNode json = Json.object().put("message", message);
    ObjectNode range = json.putObject("location").put("path", at.file()).putObject("range");
    range.putObject("start").put("line", at.line());
    range.putObject("end").put("line", at.endLine());
    json.put("severity", severity).putObject("code").put("value", rule);
    return json;
  }
}
