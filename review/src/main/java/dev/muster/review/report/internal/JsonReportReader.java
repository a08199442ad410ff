package dev.muster.review.report.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads back the findings of a {@link JsonReport}. */
public final class JsonReportReader {
  private static final int LIMIT = 64 * 1024 * 1024;

  /** A finding or a source: its plain values, and its sources. */
  private record Entry(Map<String, String> values, List<Entry> sources) {
    String text(String field) {
      return values.getOrDefault(field, "");
    }

    int number(String field) {
      return Integer.parseInt(values.getOrDefault(field, "0"));
    }

    Severity severity() {
      return Severity.valueOf(text("severity"));
    }

    Location location() {
      int line = number("line");
      return new Location(text("file"), line, Math.max(line, number("endLine")));
    }
  }

  private JsonReportReader() {}

  /**
   * Reads the findings in some of the report's lists.
   *
   * @param what names the file in an error
   */
  public static List<Finding.Known> read(
      String what, Path file, Set<String> lists, boolean withDismissed) {
    String text = ReviewInputFiles.read(what, file, LIMIT, false);
    List<Entry> entries = new ArrayList<>();
    try (JsonParser json = Json.READER.createParser(text)) {
      int version = 0;
      boolean hasFindings = false;
      for (json.nextToken(); json.nextToken() == JsonToken.FIELD_NAME; json.skipChildren()) {
        String field = json.currentName();
        boolean isArray = json.nextToken() == JsonToken.START_ARRAY;
        hasFindings |= isArray && field.equals("findings");
        if (field.equals("version")) {
          version = json.getValueAsInt();
        } else if (isArray && lists.contains(field)) {
          entries.addAll(entries(json, field));
        }
      }
      if (version > JsonReport.VERSION) {
        throw new MusterException(
            what + " " + file + " has version " + version + ", which needs a newer Muster");
      }
      if (version < 1 || !hasFindings) {
        throw new IllegalArgumentException("it has no " + (version < 1 ? "version" : "findings"));
      }
      return entries.stream()
          .filter(entry -> withDismissed || !entry.text("dismissed").equals("true"))
          .map(JsonReportReader::known)
          .toList();
    } catch (IOException | IllegalArgumentException e) {
      throw new MusterException(
          what
              + " "
              + file
              + " is not the JSON of a review: "
              + Excerpts.line(String.valueOf(e.getMessage()), 200),
          e);
    }
  }

  private static List<Entry> entries(JsonParser json, String list) throws IOException {
    List<Entry> entries = new ArrayList<>();
    while (json.nextToken() == JsonToken.START_OBJECT) {
      Entry entry = new Entry(new HashMap<>(), new ArrayList<>());
      for (; json.nextToken() == JsonToken.FIELD_NAME; json.skipChildren()) {
        String field = json.currentName();
        JsonToken value = json.nextToken();
        if (value == JsonToken.VALUE_STRING
            || value == JsonToken.VALUE_NUMBER_INT
            || value == JsonToken.VALUE_TRUE) {
          entry.values().put(field, json.getText());
        } else if (value == JsonToken.START_ARRAY
            && field.equals("sources")
            && !list.equals(field)) {
          entry.sources().addAll(entries(json, field));
        }
      }
      entries.add(entry);
    }
    if (json.currentToken() != JsonToken.END_ARRAY) {
      throw new IllegalArgumentException("one of its " + list + " is not an object");
    }
    return entries;
  }

  private static Finding.Known known(Entry entry) {
    Location at = entry.location();
    List<Finding.Source> sources = entry.sources().stream().map(JsonReportReader::source).toList();
    return new Finding.Known(
        entry.text("fingerprint"),
        entry.severity(),
        at.file(),
        entry.text("problem"),
        Optional.of(new Finding.Details(at.line(), at.endLine(), entry.text("context"), sources))
            .filter(details -> at.line() > 0 || !sources.isEmpty()));
  }

  private static Finding.Source source(Entry entry) {
    return new Finding.Source(
        entry.text("reviewer"),
        new Remark(
            entry.severity(),
            entry.location(),
            entry.text("problem"),
            entry.text("fix"),
            entry.text("category"),
            entry.number("minutes"),
            entry.text("evidence")));
  }
}
