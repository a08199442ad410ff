package dev.muster.acp;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what agents write. It is lenient: what is malformed is absent. */
final class ProtocolJson {
  private static final Pattern OBJECT_START = Pattern.compile("\\{\\s*+\"");

  /** Each can cost a pass over the line. */
  private static final int MAX_FALSE_STARTS = 32;

  private static final int MAX_DEPTH = 500;

  /** A line of tiny values would take thirty times its size as a tree. */
  private static final int MAX_TOKENS = 4_000_000;

  private static final ObjectReader READER =
      Json.boundedReader(MAX_DEPTH, MAX_TOKENS)
          .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private ProtocolJson() {}

  /**
   * The objects on a line, in order. Other output may share the line with them, as when a program
   * that the agent started prints no line break.
   *
   * @throws StreamConstraintsException if one is too deep or has too many values
   */
  static List<JsonNode> objectsIn(String line) throws StreamConstraintsException {
    List<JsonNode> objects = new ArrayList<>();
    Matcher start = OBJECT_START.matcher(line);
    int failures = 0;
    for (int from = 0; failures < MAX_FALSE_STARTS && start.find(from); ) {
      int at = start.start();
      try (Reader rest = new StringReader(line);
          JsonParser parser = READER.createParser(rest)) {
        long skipped = rest.skip(at);
        objects.add(READER.readTree(parser));
        from = (int) (skipped + parser.currentLocation().getCharOffset());
      } catch (StreamConstraintsException e) {
        throw e;
      } catch (IOException notJson) {
        failures++;
        from = at + 1;
      }
    }
    return objects;
  }

  /**
   * The object that a person wrote, perhaps with comments and trailing commas.
   *
   * @throws IllegalArgumentException if it is none; the text is not quoted, as it may hold secrets
   */
  static ObjectNode settings(String text, String what) {
    String problem = what + " is not a JSON object; correct it";
    try {
      JsonNode value =
          READER
              .withFeatures(
                  JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
              .readTree(text);
      if (value instanceof ObjectNode object) {
        return object;
      }
      throw new IllegalArgumentException(problem);
    } catch (JsonProcessingException notJson) {
      throw new IllegalArgumentException(problem);
    }
  }

  /** Adds fields to an object, at any depth. Each goes last, where a rule outranks the others. */
  static ObjectNode merge(ObjectNode into, ObjectNode fields) {
    for (Map.Entry<String, JsonNode> field : fields.properties()) {
      JsonNode old = into.remove(field.getKey());
      into.set(
          field.getKey(),
          old instanceof ObjectNode inner && field.getValue() instanceof ObjectNode more
              ? merge(inner, more)
              : field.getValue());
    }
    return into;
  }

  /** A field's string or number as text; empty if it is anything else. */
  static String text(JsonNode parent, String field) {
    JsonNode value = parent.path(field);
    return value.isTextual() || value.isNumber() ? value.asText() : "";
  }

  static String textOr(JsonNode parent, String field, String ifEmpty) {
    String text = text(parent, field);
    return text.isEmpty() ? ifEmpty : text;
  }

  /** A string as it is, any other value as JSON, and nothing as the empty text. */
  static String show(JsonNode value) {
    if (value.isMissingNode() || value.isNull() || (value.isContainerNode() && value.isEmpty())) {
      return "";
    }
    return value.isTextual() ? value.asText() : value.toString();
  }
}
