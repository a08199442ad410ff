package dev.muster.review.report.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.JsonFactories;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.change.internal.TextFiles;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Severity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads back the open findings of a {@link JsonReport}. */
public final class EarlierReport {
  private static final int LIMIT = 64 * 1024 * 1024;

  private EarlierReport() {}

  public static List<Finding.Known> read(Path file) {
    String text = TextFiles.read("the earlier report", file, LIMIT, false);
    List<Map<String, String>> entries = new ArrayList<>();
    try (JsonParser json = JsonFactories.builder().build().createParser(text)) {
      int version = 0;
      for (json.nextToken(); json.nextToken() == JsonToken.FIELD_NAME; json.skipChildren()) {
        String field = json.currentName();
        boolean isArray = json.nextToken() == JsonToken.START_ARRAY;
        if (field.equals("version")) {
          version = json.getValueAsInt();
        } else if (isArray && (field.equals("findings") || field.equals("unchecked"))) {
          while (json.nextToken() == JsonToken.START_OBJECT) {
            entries.add(texts(json));
          }
        }
      }
      if (version > JsonReport.VERSION) {
        throw new MusterException(
            "the earlier report "
                + file
                + " has version "
                + version
                + ", which needs a newer Muster");
      }
      if (version < 1) {
        throw new IllegalArgumentException("it has no version");
      }
      return entries.stream().map(EarlierReport::known).toList();
    } catch (IOException | IllegalArgumentException e) {
      throw new MusterException(
          "the earlier report "
              + file
              + " is not the JSON of a review: "
              + Excerpts.line(String.valueOf(e.getMessage()), 200),
          e);
    }
  }

  private static Map<String, String> texts(JsonParser json) throws IOException {
    Map<String, String> texts = new HashMap<>();
    for (; json.nextToken() == JsonToken.FIELD_NAME; json.skipChildren()) {
      if (json.nextToken() == JsonToken.VALUE_STRING) {
        texts.put(json.currentName(), json.getText());
      }
    }
    return texts;
  }

  private static Finding.Known known(Map<String, String> texts) {
    return new Finding.Known(
        texts.getOrDefault("fingerprint", ""),
        Severity.valueOf(texts.getOrDefault("severity", "")),
        texts.getOrDefault("file", ""),
        texts.getOrDefault("problem", ""));
  }
}
