package dev.muster.review.report.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.MusterException;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.change.internal.ReviewInputFiles;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.Severity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Reads back the findings of a {@link JsonReport}. It may have gained fields, and people trim it by
 * hand, so only what identifies a finding is required, and comments and last commas are forgiven.
 */
public final class JsonReportReader {
  private static final int LIMIT = 64 * 1024 * 1024;

  private JsonReportReader() {}

  /**
   * Reads the findings in some of the report's lists.
   *
   * @param what names the file in an error
   */
  public static List<Finding.Known> read(
      String what, Path file, List<String> lists, boolean withDismissed) {
    try {
      JsonNode report = Json.LENIENT_READER.readTree(ReviewInputFiles.text(what, file, LIMIT));
      int version = report.path("version").asInt();
      if (version > JsonReport.VERSION) {
        throw new MusterException(
            what + " " + file + " has version " + version + ", which needs a newer Muster");
      }
      if (version < 1 || !report.path("findings").isArray()) {
        throw new IllegalArgumentException("it has no " + (version < 1 ? "version" : "findings"));
      }
      return lists.stream()
          .flatMap(list -> objects(report, list))
          .filter(finding -> withDismissed || !finding.path("dismissed").asText().equals("true"))
          .map(JsonReportReader::known)
          .toList();
    } catch (IOException | IllegalArgumentException e) {
      String why = Excerpts.line(String.valueOf(e.getMessage()), 200);
      throw new MusterException(what + " " + file + " is not the JSON of a review: " + why, e);
    }
  }

  private static Stream<JsonNode> objects(JsonNode owner, String list) {
    List<JsonNode> items = StreamSupport.stream(owner.path(list).spliterator(), false).toList();
    if (!items.stream().allMatch(JsonNode::isObject)) {
      throw new IllegalArgumentException("one of its " + list + " is not an object");
    }
    return items.stream();
  }

  private static Finding.Known known(JsonNode json) {
    Location at = location(json);
    List<Finding.Source> sources = objects(json, "sources").map(JsonReportReader::source).toList();
    return new Finding.Known(
        text(json, "fingerprint"),
        severity(json),
        at.file(),
        text(json, "problem"),
        Optional.of(new Finding.Details(at.line(), at.endLine(), text(json, "context"), sources))
            .filter(details -> at.line() > 0 || !sources.isEmpty()));
  }

  private static Finding.Source source(JsonNode json) {
    return new Finding.Source(
        text(json, "reviewer"),
        new Remark(
            severity(json),
            location(json),
            text(json, "problem"),
            text(json, "fix"),
            text(json, "category"),
            number(json, "minutes"),
            text(json, "evidence")));
  }

  private static Severity severity(JsonNode json) {
    return Severity.valueOf(text(json, "severity"));
  }

  private static Location location(JsonNode json) {
    int line = number(json, "line");
    return new Location(text(json, "file"), line, Math.max(line, number(json, "endLine")));
  }

  private static int number(JsonNode json, String field) {
    JsonNode value = json.path(field);
    return value.isNumber() ? value.asInt() : Integer.parseInt(value.asText("0"));
  }

  private static String text(JsonNode json, String field) {
    return json.path(field).asText("");
  }
}
