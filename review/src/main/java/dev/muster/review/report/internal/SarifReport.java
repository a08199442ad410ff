package dev.muster.review.report.internal;

import static dev.muster.review.report.internal.JsonText.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** SARIF 2.1.0, with a rule for each category. */
public final class SarifReport {
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  private static final int RESULTS = 25_000;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\d+}");

  private SarifReport() {}

  public static String write(ReviewReport report) {
    // GitHub does not read the invocation, so these are results too.
    List<ReportCaveat> gaps = ReportCaveat.in(report).toList();
    List<Finding> findings = report.findings().stream().limit(RESULTS - gaps.size()).toList();
    Map<String, Integer> places = new HashMap<>();
    Map<String, String> hashes = new HashMap<>();
    // By line, so that a place's number does not depend on how its findings rank.
    for (Finding finding :
        findings.stream()
            .sorted(Comparator.comparingInt(each -> each.location().line()))
            .toList()) {
      String place =
          finding.anchored() ? finding.fingerprint().substring(0, 16) : finding.fingerprint();
      hashes.put(finding.fingerprint(), place + ":" + places.merge(place, 1, Integer::sum));
    }
    Object driver =
        object("name", "Muster")
            .put(
                "rules",
                Stream.concat(
                        gaps.stream().map(ReportCaveat::rule),
                        findings.stream().map(ReportText::rule))
                    .distinct()
                    .sorted()
                    .map(SarifReport::rule));
    Object run =
        object("tool", object("driver", driver))
            .put("invocations", List.of(invocation(report, findings.size())))
            .put(
                "results",
                Stream.concat(
                    gaps.stream().map(gap -> result(gap, ReportCaveat.place(report))),
                    findings.stream()
                        .map(
                            finding ->
                                result(
                                    finding,
                                    ReportText.place(finding, report),
                                    requireNonNull(hashes.get(finding.fingerprint()))))))
            .put(
                "properties",
                object("verdict", report.verdict().label())
                    .put("partial", report.partial())
                    .put("okCount", report.okCount()));
    return JsonText.write(
        object("$schema", SCHEMA).put("version", "2.1.0").put("runs", List.of(run)));
  }

  private static Object rule(String id) {
    return object("id", id)
        .put("shortDescription", object("text", "Review finding: " + id))
        .put(
            "fullDescription",
            object(
                "text",
                "A problem that a panel of reviewing agents reported under the category "
                    + id
                    + "."))
        .put(
            "help",
            object(
                "text",
                "The message gives the problem, a fix and who reported it. Models can be wrong, so check it against the code."));
  }

  private static Object invocation(ReviewReport report, int given) {
    List<Object> notes = new ArrayList<>();

    report.reviewers().stream()
        .filter(reviewer -> reviewer.status() != ReviewerStatus.OK)
        .forEach(
            reviewer ->
                notes.add(
                    note(
                        "warning",
                        "Reviewer "
                            + reviewer.name()
                            + ", "
                            + reviewer.status().label()
                            + ": "
                            + reviewer.reason())));
    report.notices().forEach(notice -> notes.add(note("warning", notice)));
    if (report.findings().size() > given) {
      notes.add(
          note(
              "warning",
              "Only the first "
                  + given
                  + " of "
                  + report.findings().size()
                  + " findings are given."));
    }
    return object("executionSuccessful", report.verdict() != Verdict.INCOMPLETE)
        .put("toolExecutionNotifications", notes);
  }

  private static Object note(String level, String text) {
    return object("level", level).put("message", message(text));
  }

  private static JsonText.Members result(String rule, String level, String text, Location at) {
    Object place =
        object("artifactLocation", object("uri", uri(at.file())))
            .put("region", object("startLine", at.line()).put("endLine", at.endLine()));
    return object("ruleId", rule)
        .put("level", level)
        .put("message", message(text))
        .put("locations", List.of(object("physicalLocation", place)));
  }

  private static Object result(ReportCaveat gap, Location at) {
    return result(gap.rule(), gap.blocks() ? "error" : "warning", gap.text(), at)
        .put("partialFingerprints", object("primaryLocationLineHash", gap.id() + ":1"))
        .put("suppressions", List.of());
  }

  private static Object result(Finding finding, Location at, String lineHash) {
    String level =
        switch (ReportText.weight(finding)) {
          case CRITICAL, HIGH -> "error";
          case MEDIUM -> "warning";
          case LOW -> "note";
        };
    return result(ReportText.rule(finding), level, ReportText.message(finding), at)
        .put(
            "partialFingerprints",
            object("primaryLocationLineHash", lineHash)
                .put("musterFinding/v1", finding.fingerprint()))
        // If one result of a run has this list, all must.
        .put(
            "suppressions",
            finding.dismissed()
                ? List.of(object("kind", "external").put("status", "accepted"))
                : List.of())
        .put(
            "properties",
            object("severity", finding.severity())
                .put("votes", finding.votes())
                .put("anchored", finding.anchored()));
  }

  /**
   * Even SARIF's plain text has links and placeholders. They are escaped where one could be seen.
   */
  private static Object message(String text) {
    String linkless =
        text.contains("](")
            ? text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
            : text;
    return object(
        "text",
        PLACEHOLDER.matcher(text).find()
            ? linkless.replace("{", "{{").replace("}", "}}")
            : linkless);
  }

  /** Always a relative reference, whatever a reviewer gave as a path. */
  private static String uri(String path) {
    StringBuilder uri = new StringBuilder();
    for (byte octet : path.getBytes(UTF_8)) {
      boolean plain =
          octet > 0
              && (Character.isLetterOrDigit(octet)
                  || "-._~".indexOf(octet) >= 0
                  || (octet == '/' && !uri.isEmpty()));
      uri.append(
          plain
              ? Character.toString(octet)
              : "%" + HexFormat.of().withUpperCase().toHexDigits(octet));
    }
    return uri.toString();
  }
}
