package dev.muster.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.FailureCause;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The library's values as the API writes them, where that differs from how they are stored. */
final class WireJson {
  private static final Pattern WORD_START = Pattern.compile("(?<=[a-z])(?=[A-Z])");

  /** The components that hold a constant, among the records that the API writes whole. */
  private static final List<String> CONSTANTS =
      List.of("kind", "outcome", "purpose", "role", "verdict", "why");

  private WireJson() {}

  static ObjectNode object(String name, JsonNode value) {
    return Json.object().set(name, value);
  }

  static <T> ArrayNode array(Collection<T> items, Function<? super T, ? extends JsonNode> form) {
    return Json.array().addAll(items.stream().map(form).toList());
  }

  static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** A type's name, such as {@code usage_limit}. */
  static String label(Class<?> type) {
    return WORD_START.matcher(type.getSimpleName()).replaceAll("_").toLowerCase(Locale.ROOT);
  }

  /** A value's stored form, with its constants in lower case. */
  static JsonNode labelled(Object value) {
    JsonNode tree = Json.tree(value);
    lowerConstants(tree);
    return tree;
  }

  private static void lowerConstants(JsonNode node) {
    if (node instanceof ObjectNode object) {
      for (String name : CONSTANTS) {
        if (object.path(name).isTextual()) {
          object.put(name, object.get(name).textValue().toLowerCase(Locale.ROOT));
        }
      }
    }
    node.forEach(WireJson::lowerConstants);
  }

  static JsonNode cause(Optional<FailureCause> cause) {
    if (cause.isEmpty()) {
      return NullNode.getInstance();
    }
    ObjectNode json = Json.object().put("kind", label(cause.get().getClass()));
    json.setAll((ObjectNode) Json.tree(cause.get()));
    return json.without("type");
  }

  /** On one line. Half a surrogate pair, as a piece of streamed text may end in, is escaped. */
  static byte[] bytes(JsonNode value) {
    try {
      return Json.WRITER.writeValueAsBytes(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A document that the library wrote. */
  static JsonNode parse(String document) {
    try {
      return Json.READER.readTree(document);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
