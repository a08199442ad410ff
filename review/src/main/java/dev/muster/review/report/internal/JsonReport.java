package dev.muster.review.report.internal;

import static dev.muster.review.report.internal.JsonText.object;

import dev.muster.core.turn.domain.Usage;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;

/** Muster's own JSON. */
public final class JsonReport {
  static final int VERSION = 1;

  private JsonReport() {}

  public static String write(ReviewReport report) {
    return JsonText.write(
        object("version", VERSION)
            .put("verdict", report.verdict().label())
            .put("reason", report.reason())
            .put("failOn", report.failOn())
            .put("partial", report.partial())
            .put("okCount", report.okCount())
            .put("reviewers", report.reviewers().stream().map(JsonReport::reviewer))
            .put("findings", report.findings().stream().map(JsonReport::finding))
            .put("reviewed", report.reviewed())
            .put("unreviewed", report.unreviewed())
            .put("excluded", report.excluded())
            .put("fixed", report.fixed().stream().map(JsonReport::known))
            .put("unchecked", report.unchecked().stream().map(JsonReport::carried))
            .put("notices", report.notices())
            .put("commit", report.commit().orElse(null)));
  }

  private static Object reviewer(ReviewerResult reviewer) {
    return object("name", reviewer.name())
        .put("status", reviewer.status().label())
        .put("reason", reviewer.reason())
        .put("millis", reviewer.time().toMillis())
        .put("toolCalls", reviewer.toolCalls())
        .put("usage", reviewer.usage().map(JsonReport::usage).orElse(null))
        .put("unread", reviewer.unread())
        .put(
            "coverage",
            reviewer
                .coverage()
                .map(files -> object("given", files.given()).put("reviewed", files.reviewed()))
                .orElse(null));
  }

  private static Object usage(Usage usage) {
    return object("inputTokens", usage.inputTokens())
        .put("outputTokens", usage.outputTokens())
        .put("cost", usage.cost().orElse(null));
  }

  private static Object finding(Finding finding) {
    return at(finding.location(), object("severity", finding.severity()))
        .put("problem", finding.problem())
        .put("fix", finding.fix())
        .put("category", finding.category())
        .put("anchored", finding.anchored())
        .put("inDeletedFile", finding.inDeletedFile())
        .put("votes", finding.votes())
        .put("fingerprint", finding.fingerprint())
        .put("standing", finding.standing())
        .put("dismissed", finding.dismissed())
        .put("context", finding.context().isEmpty() ? null : finding.context())
        .put("sources", finding.sources().stream().map(JsonReport::source));
  }

  private static Object source(Finding.Source source) {
    Remark remark = source.remark();
    return at(
            remark.location(),
            object("reviewer", source.reviewer()).put("severity", remark.severity()))
        .put("problem", remark.problem())
        .put("fix", remark.fix())
        .put("category", remark.category())
        .putIf(remark.minutes() > 0, "minutes", remark.minutes())
        .putIf(!remark.evidence().isEmpty(), "evidence", remark.evidence());
  }

  private static JsonText.Members known(Finding.Known known) {
    return at(known.location(), object("severity", known.severity()))
        .put("problem", known.problem())
        .put("fingerprint", known.fingerprint());
  }

  /** With all that the next review needs to know it again. */
  private static Object carried(Finding.Known known) {
    JsonText.Members members = known(known);
    known
        .details()
        .ifPresent(
            details ->
                members
                    .put("context", details.context().isEmpty() ? null : details.context())
                    .put("sources", details.sources().stream().map(JsonReport::source)));
    return members;
  }

  private static JsonText.Members at(Location location, JsonText.Members members) {
    return members
        .put("file", location.file().isEmpty() ? null : location.file())
        .put("line", location.line() == 0 ? null : location.line())
        .put("endLine", location.line() == 0 ? null : location.endLine());
  }
}
