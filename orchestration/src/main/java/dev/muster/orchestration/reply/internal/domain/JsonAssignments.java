package dev.muster.orchestration.reply.internal.domain;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.muster.core.json.internal.Json;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds JSON arrays of {@code {"worker", "task"}} in prose. */
final class JsonAssignments {
  private static final Pattern ARRAY = Pattern.compile("\\[\\s*+\\{");
  private static final Pattern BACKSLASH = Pattern.compile("\\\\([\"\\\\/bfnrt]|u\\p{XDigit}{4})?");
  private static final int MOST_ATTEMPTS = 50;

  private JsonAssignments() {}

  static void read(String prose, PlanReader plan) {
    // Jackson would refuse the backslash of a regular expression or a path in a task, or drop it.
    String text =
        BACKSLASH.matcher(prose).replaceAll(escape -> escape.group(1) == null ? "$0$0" : "$0");
    Matcher array = ARRAY.matcher(text);
    int from = 0;
    for (int attempt = 0; attempt < MOST_ATTEMPTS && array.find(from); attempt++) {
      from = array.start() + readArray(text.substring(array.start()), plan);
    }
  }

  /** Reads the array that the text begins with, and says how many characters to pass over. */
  private static int readArray(String text, PlanReader plan) {
    // Loose quotes are not forgiven, or JavaScript in an answer could pass for a plan.
    ObjectReader reader =
        Json.READER
            .withFeatures(
                JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    try (JsonParser parser = reader.createParser(text.toCharArray())) {
      try {
        assign(reader.readTree(parser), plan);
        return (int) parser.currentLocation().getCharOffset();
      } catch (IOException malformed) {
        long read = Math.min(parser.currentLocation().getCharOffset(), text.length());
        if (text.substring(0, (int) read).contains("\"worker\"")) {
          plan.problem("a JSON array of tasks is malformed");
        }
        return 1;
      }
    } catch (IOException e) {
      throw new AssertionError("text in memory could not be read", e);
    }
  }

  private static void assign(JsonNode array, PlanReader plan) {
    if (array
        .valueStream()
        .allMatch(
            item -> field(item, "worker").isMissingNode() || field(item, "task").isMissingNode())) {
      return;
    }
    for (JsonNode item : array) {
      if (field(item, "worker").isTextual() && field(item, "task").isTextual()) {
        plan.assign(field(item, "worker").textValue(), field(item, "task").textValue());
      } else {
        plan.problem("an item of the JSON array lacks \"worker\" or \"task\" as text");
      }
    }
  }

  /** The last field of this name, in any letter case. */
  private static JsonNode field(JsonNode item, String name) {
    return item.propertyStream()
        .filter(field -> field.getKey().toLowerCase(Locale.ROOT).equals(name))
        .map(Map.Entry::getValue)
        .reduce(item.path(name), (earlier, later) -> later);
  }
}
