package dev.muster.orchestration.preset.internal.domain;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;

/**
 * A JSON object, read with no regard to its keys' case, hyphens or underscores. A null is the same
 * as no field. A value of the wrong kind is an {@link IllegalArgumentException} that names it.
 */
public record ConfigObject(ObjectNode tree) {
  public static ConfigObject empty() {
    return new ConfigObject(Json.object());
  }

  /** The value must be an object; {@code what} names it if it is not. */
  public static ConfigObject of(String what, JsonNode value) {
    if (value instanceof ObjectNode object) {
      return new ConfigObject(object);
    }
    throw new IllegalArgumentException(what + " must be an object, in { }");
  }

  public List<String> keys() {
    return tree.properties().stream().map(Map.Entry::getKey).toList();
  }

  /** The key as the object spells it. */
  private Optional<String> spelling(String key) {
    String letters = TeamNames.letters(key);
    return tree.has(key)
        ? Optional.of(key)
        : keys().stream()
            .filter(own -> !letters.isEmpty() && TeamNames.letters(own).equals(letters))
            .findFirst();
  }

  private Optional<JsonNode> get(String key, Predicate<JsonNode> isRightKind, String kind) {
    Optional<JsonNode> value = spelling(key).filter(tree::hasNonNull).map(tree::get);
    if (value.isPresent() && !isRightKind.test(value.get())) {
      throw new IllegalArgumentException("'" + key + "' must be " + kind);
    }
    return value;
  }

  public Optional<String> text(String key) {
    return get(key, JsonNode::isTextual, "text, in quotes").map(JsonNode::textValue);
  }

  public Optional<ConfigObject> object(String key) {
    return get(key, JsonNode::isObject, "an object, in { }").map(value -> of(key, value));
  }

  public Optional<List<JsonNode>> list(String key) {
    return get(key, JsonNode::isArray, "a list, in [ ]")
        .map(list -> StreamSupport.stream(list.spliterator(), false).toList());
  }

  /** An object whose values are all text, in its order; empty if there is none. */
  Map<String, String> textMap(String key) {
    ConfigObject object = object(key).orElse(empty());
    Map<String, String> texts = new LinkedHashMap<>();
    object.keys().forEach(name -> object.text(name).ifPresent(text -> texts.put(name, text)));
    return Collections.unmodifiableMap(texts);
  }

  Optional<Boolean> flag(String key) {
    return get(key, JsonNode::isBoolean, "true or false").map(JsonNode::booleanValue);
  }

  Optional<BigDecimal> number(String key) {
    return get(key, JsonNode::isNumber, "a number, with no quotes").map(JsonNode::decimalValue);
  }

  Optional<Integer> whole(String key) {
    try {
      return number(key).map(BigDecimal::intValueExact);
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("'" + key + "' must be a whole number", e);
    }
  }

  /** Reports each key that is none of these. */
  void reportUnknown(List<String> known, Consumer<String> problems) {
    List<String> letters = known.stream().map(TeamNames::letters).toList();
    for (String key : keys()) {
      if (!letters.contains(TeamNames.letters(key))) {
        problems.accept(
            "the field '"
                + Excerpts.line(key, 60)
                + "' means nothing to Muster, and is passed over");
      }
    }
  }

  /** The object with this list set, and all else as it was. */
  public ObjectNode withList(String key, List<JsonNode> items) {
    return Json.object()
        .<ObjectNode>setAll(tree)
        .set(spelling(key).orElse(key), Json.array().addAll(items));
  }

  /** Refuses a file that has no version, or one that this release does not know. */
  public void requireVersion(int newest) {
    int version =
        whole("version")
            .filter(number -> number > 0)
            .orElseThrow(() -> new IllegalArgumentException("it has no 'version' of 1 or more"));
    if (version > newest) {
      throw new IllegalArgumentException(
          "it is of version " + version + ", and this Muster reads up to " + newest + "; upgrade");
    }
  }
}
