package dev.muster.review.report.internal;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.core.json.internal.Json;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes JSON from nested fields, lists and scalars. */
final class JsonText {
  private JsonText() {}

  /** An object, in the order in which its fields were put. */
  static final class Members {
    private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

    Members put(String name, @Nullable Object value) {
      values.put(name, value);
      return this;
    }

    Members putIf(boolean wanted, String name, Object value) {
      return wanted ? put(name, value) : this;
    }
  }

  static Members object(String name, @Nullable Object value) {
    return new Members().put(name, value);
  }

  /** One line. A stream is written as an array, without being held. */
  static String write(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = Json.WRITER.createGenerator(text)) {
      write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // JSON allows some controls raw. They can only be inside strings, where an escape is equal.
    return ReportText.escaped(text.toString()) + "\n";
  }

  private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value instanceof Members object) {
      json.writeStartObject();
      for (Map.Entry<String, @Nullable Object> field : object.values.entrySet()) {
        json.writeFieldName(field.getKey());
        write(json, field.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      write(json, list.stream());
    } else if (value instanceof Stream<?> items) {
      json.writeStartArray();
      for (Iterator<?> each = items.iterator(); each.hasNext(); ) {
        write(json, each.next());
      }
      json.writeEndArray();
    } else {
      json.writeObject(value instanceof Enum<?> constant ? constant.name() : value);
    }
  }
}
