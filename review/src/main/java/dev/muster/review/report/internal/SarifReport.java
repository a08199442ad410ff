package dev.muster.review.report.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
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
  private static final String HELP =
      "The message gives the problem, a fix and who reported it. Models can be wrong, so check it against the code.";
  private static final int MAX_RESULTS = 25_000;
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\d+}");

  private SarifReport() {}

  public static String write(ReviewReport report) {
    // GitHub does not read the invocation, so these are results too.
    List<ReportCaveat> caveats = ReportCaveat.in(report);
    List<Finding> findings =
        report.findings().stream().limit(MAX_RESULTS - caveats.size()).toList();
    ObjectNode sarif = Json.object().put("$schema", SCHEMA).put("version", "2.1.0");
    ObjectNode run = sarif.putArray("runs").addObject();
    ArrayNode rules = run.withObject("/tool/driver").put("name", "Muster").putArray("rules");
    Stream.concat(caveats.stream().map(ReportCaveat::rule), findings.stream().map(ReportText::rule))
        .distinct()
        .sorted()
        .forEach(id -> rules.add(rule(id)));
    run.putArray("invocations").add(invocation(report, findings.size()));
    ArrayNode results = run.putArray("results");
    caveats.forEach(caveat -> results.add(result(caveat, report)));
    Map<String, String> lineHashes = lineHashes(findings);
    findings.forEach(finding -> results.add(result(finding, report, lineHashes)));
    run.putObject("properties")
        .put("verdict", report.verdict().label())
        .put("partial", report.partial())
        .put("okCount", report.okCount());
    return ReportText.json(sarif);
  }

  /** What GitHub knows each finding's place by, under its fingerprint. */
  private static Map<String, String> lineHashes(List<Finding> findings) {
    // By line, so that a place's number does not depend on how its findings rank.
    List<Finding> byLine = new ArrayList<>(findings);
    byLine.sort(Comparator.comparingInt(finding -> finding.location().line()));
    Map<String, Integer> counts = new HashMap<>();
    Map<String, String> hashes = new HashMap<>();
    for (Finding finding : byLine) {
      String place =
          finding.anchored() ? finding.fingerprint().substring(0, 16) : finding.fingerprint();
      hashes.put(finding.fingerprint(), place + ":" + counts.merge(place, 1, Integer::sum));
    }
    return hashes;
  }

  private static ObjectNode rule(String id) {
    String description =
        "A problem that a panel of reviewing agents reported under the category " + id + ".";
    ObjectNode rule = Json.object().put("id", id);
    rule.putObject("shortDescription").put("text", "Review finding: " + id);
    rule.putObject("fullDescription").put("text", description);
    rule.putObject("help").put("text", HELP);
    return rule;
  }

  private static ObjectNode invocation(ReviewReport report, int given) {
    List<String> warnings = new ArrayList<>();
    for (ReviewerResult each : report.reviewers()) {
      if (each.status() != ReviewerStatus.OK) {
        warnings.add(
            "Reviewer " + each.name() + ", " + each.status().label() + ": " + each.reason());
      }
    }
    warnings.addAll(report.notices());
    int found = report.findings().size();
    if (found > given) {
      warnings.add("Only the first " + given + " of " + found + " findings are given.");
    }
    ObjectNode invocation =
        Json.object().put("executionSuccessful", report.verdict() != Verdict.INCOMPLETE);
    ArrayNode notifications = invocation.putArray("toolExecutionNotifications");
    warnings.forEach(text -> putMessage(notifications.addObject(), "warning", text));
    return invocation;
  }

  private static ObjectNode result(String rule, String level, String text, Location at) {
    ObjectNode result = Json.object().put("ruleId", rule);
    putMessage(result, level, text);
    ObjectNode place = result.putArray("locations").addObject().putObject("physicalLocation");
    place.putObject("artifactLocation").put("uri", uri(at.file()));
    place.putObject("region").put("startLine", at.line()).put("endLine", at.endLine());
    return result;
  }

  private static ObjectNode result(ReportCaveat caveat, ReviewReport report) {
    String level = caveat.blocks() ? "error" : "warning";
    ObjectNode result = result(caveat.rule(), level, caveat.text(), ReportCaveat.place(report));
    result.putObject("partialFingerprints").put("primaryLocationLineHash", caveat.id() + ":1");
    result.putArray("suppressions");
    return result;
  }

  private static ObjectNode result(
      Finding finding, ReviewReport report, Map<String, String> lineHashes) {
    ObjectNode result =
        result(
            ReportText.rule(finding),
            ReportText.level(finding, "error", "warning", "note"),
            ReportText.message(finding),
            ReportText.place(finding, report));
    result
        .putObject("partialFingerprints")
        .put("primaryLocationLineHash", lineHashes.get(finding.fingerprint()))
        .put("musterFinding/v1", finding.fingerprint());
    // If one result of a run has this list, all must.
    ArrayNode suppressions = result.putArray("suppressions");
    if (finding.dismissed()) {
      suppressions.addObject().put("kind", "external").put("status", "accepted");
    }
    result
        .putObject("properties")
        .put("severity", finding.severity().name())
        .put("votes", finding.votes())
        .put("anchored", finding.anchored());
    return result;
  }

  /** Even SARIF's plain text has links and placeholders, which are escaped where one could be. */
  private static void putMessage(ObjectNode owner, String level, String text) {
    String escaped =
        text.contains("](")
            ? text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
            : text;
    if (PLACEHOLDER.matcher(text).find()) {
      escaped = escaped.replace("{", "{{").replace("}", "}}");
    }
    owner.put("level", level).putObject("message").put("text", escaped);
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
