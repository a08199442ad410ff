package dev.muster.review.report.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.internal.Failures;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.Usage;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Severity;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes Muster's own JSON. {@link JsonReportReader} reads its findings back. */
public final class JsonReport {
  static final int VERSION = 1;

  private JsonReport() {}

  public static String write(ReviewReport report) {
    ObjectNode json =
        Json.object()
            .put("version", VERSION)
            .put("verdict", report.verdict().label())
            .put("reason", report.reason())
            .put("failOn", report.failOn().name())
            .put("partial", report.partial())
            .put("okCount", report.okCount())
            .putPOJO("reviewers", report.reviewers().stream().map(JsonReport::reviewer).toList())
            .putPOJO("findings", report.findings().stream().map(JsonReport::finding).toList())
            .putPOJO("reviewed", report.reviewed())
            .putPOJO("unreviewed", report.unreviewed())
            .putPOJO("excluded", report.excluded())
            .putPOJO("fixed", report.fixed().stream().map(JsonReport::known).toList())
            .putPOJO("unchecked", report.unchecked().stream().map(JsonReport::unchecked).toList())
            .putPOJO("notices", report.notices())
            .putPOJO("commit", report.commit());
    return ReportText.json(json);
  }

  /** Saves a report with only these findings, and only what knows them again. Blocks. */
  public static void write(List<Finding.Known> findings, Path file) {
    ObjectNode json =
        Json.object()
            .put("version", VERSION)
            .putPOJO("findings", findings.stream().map(JsonReport::unchecked).toList());
    try {
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      AtomicFile.write(file, ReportText.json(json).getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new MusterException(file + " cannot be written: " + Failures.describe(e), e);
    }
  }

  private static ObjectNode reviewer(ReviewerResult reviewer) {
    return Json.object()
        .put("name", reviewer.name())
        .put("status", reviewer.status().label())
        .put("reason", reviewer.reason())
        .put("millis", reviewer.time().toMillis())
        .put("toolCalls", reviewer.toolCalls())
        .putPOJO("usage", reviewer.usage().map(JsonReport::usage))
        .putPOJO("unread", reviewer.unread())
        .putPOJO("coverage", reviewer.coverage());
  }

  private static ObjectNode usage(Usage usage) {
    return Json.object()
        .put("inputTokens", usage.inputTokens())
        .put("outputTokens", usage.outputTokens())
        .putPOJO("cost", usage.cost());
  }

  private static ObjectNode finding(Finding finding) {
    ObjectNode json =
        problem(finding.severity(), finding.location(), finding.problem())
            .put("fix", finding.fix())
            .put("category", finding.category())
            .put("anchored", finding.anchored())
            .put("inDeletedFile", finding.inDeletedFile())
            .put("votes", finding.votes())
            .put("fingerprint", finding.fingerprint())
            .put("standing", finding.standing())
            .put("dismissed", finding.dismissed());
    return putDetails(json, finding.context(), finding.sources());
  }

  private static ObjectNode source(Finding.Source source) {
    Remark remark = source.remark();
    ObjectNode json = Json.object().put("reviewer", source.reviewer());
    json.setAll(problem(remark.severity(), remark.location(), remark.problem()));
    json.put("fix", remark.fix()).put("category", remark.category());
    if (remark.minutes() > 0) {
      json.put("minutes", remark.minutes());
    }
    return remark.evidence().isEmpty() ? json : json.put("evidence", remark.evidence());
  }

  private static ObjectNode known(Finding.Known known) {
    return problem(known.severity(), known.location(), known.problem())
        .put("fingerprint", known.fingerprint());
  }

  /** With all that the next review needs to know it again. */
  private static ObjectNode unchecked(Finding.Known known) {
    ObjectNode json = known(known);
    known.details().ifPresent(details -> putDetails(json, details.context(), details.sources()));
    return json;
  }

  private static ObjectNode putDetails(
      ObjectNode json, String context, List<Finding.Source> sources) {
    return json.put("context", context.isEmpty() ? null : context)
        .putPOJO("sources", sources.stream().map(JsonReport::source).toList());
  }

  private static ObjectNode problem(Severity severity, Location at, String problem) {
    return Json.object()
        .put("severity", severity.name())
        .put("file", at.file().isEmpty() ? null : at.file())
        .put("line", at.line() == 0 ? null : at.line())
        .put("endLine", at.line() == 0 ? null : at.endLine())
        .put("problem", problem);
  }
}
