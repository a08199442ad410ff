package dev.muster.orchestration.preset.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.preset.internal.domain.Fields;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON text to and from maps, lists, text, decimals and booleans. */
final class JsonValues {
  private static final int DEEPEST = 32;

  private JsonValues() {}

  /** For a file that is only read. */
  static Fields read(String text) throws Unreadable {
    return read(text, false);
  }

  /** For a file that is written back, which would lose a comment or the first of two equal keys. */
  static Fields readLosslessly(String text) throws Unreadable {
    return read(text, true);
  }

  private static Fields read(String text, boolean lossless) throws Unreadable {
    JsonFactory factory =
        Json.READER
            .getFactory()
            .rebuild()
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .configure(JsonReadFeature.ALLOW_JAVA_COMMENTS, !lossless)
            .configure(StreamReadFeature.STRICT_DUPLICATE_DETECTION, lossless)
            .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(DEEPEST).build())
            .build();
    try (JsonParser in = factory.createParser(text)) {
      if (in.nextToken() != JsonToken.START_OBJECT) {
        throw new Unreadable(text.isBlank() ? "it is empty" : "it is not a JSON object");
      }
      Object value = value(in);
      if (in.nextToken() != null) {
        throw new JsonParseException(in, "there is more after the closing brace");
      }
      return Fields.of("the file", value);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String where = at == null ? "" : " at line " + at.getLineNr();
      String what =
          String.valueOf(e.getOriginalMessage())
              .split(" \\((?:start|for|not)|, from `|: enable `", 2)[0];
      throw new Unreadable("it is not valid JSON" + where + ": " + Excerpts.line(what, 160), e);
    } catch (IOException | NumberFormatException e) {
      throw new Unreadable("it is not valid JSON: " + e.getMessage(), e);
    }
  }

  private static @Nullable Object value(JsonParser in) throws IOException {
    JsonToken token = in.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      while (in.nextToken() != JsonToken.END_OBJECT) {
        String key = in.currentName();
        in.nextToken();
        object.put(key, value(in));
      }
      return object;
    }
    if (token == JsonToken.START_ARRAY) {
      List<@Nullable Object> list = new ArrayList<>();
      while (in.nextToken() != JsonToken.END_ARRAY) {
        list.add(value(in));
      }
      return list;
    }
    if (token.isNumeric()) {
      return in.getDecimalValue();
    }
    if (token.isBoolean()) {
      return in.getBooleanValue();
    }
    return token == JsonToken.VALUE_NULL ? null : in.getText();
  }

  /** Indented UTF-8, for people to edit and compare. */
  static byte[] write(Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DefaultIndenter indent = new DefaultIndenter("  ", "\n");
    try (JsonGenerator out = Json.WRITER.createGenerator(bytes)) {
      out.setPrettyPrinter(
          new DefaultPrettyPrinter(
                  Separators.createDefaultInstance()
                      .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                      .withArrayEmptySeparator(""))
              .withObjectIndenter(indent)
              .withArrayIndenter(indent));
      write(out, value);
      out.writeRaw('\n');
    }
    return bytes.toByteArray();
  }

  private static void write(JsonGenerator out, @Nullable Object value) throws IOException {
    if (value instanceof Map<?, ?> object) {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : object.entrySet()) {
        out.writeFieldName(String.valueOf(field.getKey()));
        write(out, field.getValue());
      }
      out.writeEndObject();
    } else if (value instanceof List<?> list) {
      out.writeStartArray();
      for (Object item : list) {
        write(out, item);
      }
      out.writeEndArray();
    } else {
      out.writeObject(value);
    }
  }
}
