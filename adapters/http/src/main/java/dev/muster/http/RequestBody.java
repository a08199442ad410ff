package dev.muster.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.muster.core.json.internal.Json;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The fields of a request's JSON object. A null counts as left out, and no value is converted. */
record RequestBody(JsonNode object) {
  private static final int MOST_DEPTH = 16;
  private static final ObjectReader READER =
      Json.boundedReader(MOST_DEPTH, Long.MAX_VALUE)
          .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION);
  private static final Pattern JSON_TYPE =
      Pattern.compile(
          "application/json\\s*(;\\s*charset=\"?utf-8\"?\\s*)?", Pattern.CASE_INSENSITIVE);

  /** No body at all is an empty object. */
  static RequestBody read(@Nullable String type, byte[] bytes, List<String> known) {
    if (bytes.length == 0) {
      return new RequestBody(Json.object());
    }
    if (type == null || !JSON_TYPE.matcher(type).matches()) {
      throw new Problem(
          415,
          "the body's Content-Type is "
              + (type == null ? "missing" : Problem.quote(type))
              + "; it must be application/json, in UTF-8");
    }
    JsonNode object = parse(bytes);
    if (!object.isObject()) {
      throw Problem.bad("the body must be a JSON object");
    }
    return of(object, known);
  }

  private static RequestBody of(JsonNode object, List<String> known) {
    object.fieldNames().forEachRemaining(name -> requireKnown("field", name, known));
    return new RequestBody(object);
  }

  private static JsonNode parse(byte[] bytes) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return READER.readTree(text.startsWith("\uFEFF") ? text.substring(1) : text);
    } catch (CharacterCodingException e) {
      throw Problem.bad("the body is not UTF-8");
    } catch (StreamConstraintsException e) {
      throw tooComplex();
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw Problem.bad(
          "the body is not valid JSON"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
              + ": "
              + Problem.line(e.getOriginalMessage().replaceFirst("(?s)(: | \\().*", ""), 200));
    }
  }

  private static Problem tooComplex() {
    return Problem.bad(
        "the body is nested more than " + MOST_DEPTH + " deep, or has an overlong name or number");
  }

  static void requireKnown(String kind, String name, List<String> known) {
    if (!known.contains(name)) {
      throw Problem.bad(
          "unknown "
              + kind
              + " "
              + Problem.quote(name)
              + "; this route takes "
              + (known.isEmpty() ? "none" : String.join(", ", known)));
    }
  }

  /** For {@code orElseThrow} on a field that is required. */
  static Supplier<Problem> missing(String name) {
    return () -> Problem.bad("the field '" + name + "' is missing");
  }

  String requiredText(String name) {
    return text(name).orElseThrow(missing(name));
  }

  Optional<String> text(String name) {
    Optional<String> text = field(name, JsonNode::isTextual, "a string").map(JsonNode::textValue);
    text.ifPresent(given -> requireStorable(name, given));
    return text;
  }

  /** A list of at least one text. */
  Optional<List<String>> texts(String name) {
    Optional<List<String>> texts = rawTexts(name);
    if (texts.filter(List::isEmpty).isPresent()) {
      throw Problem.bad("the field '" + name + "' is an empty list");
    }
    texts.ifPresent(all -> all.forEach(given -> requireStorable(name, given)));
    return texts;
  }

  /** Any texts at all, for what is never stored. */
  Optional<List<String>> rawTexts(String name) {
    return list(name, JsonNode::isTextual, "a list of strings")
        .map(all -> all.stream().map(JsonNode::textValue).toList());
  }

  /** A list of objects, each with no other fields than these; empty if it was left out. */
  List<RequestBody> objects(String name, String... known) {
    List<JsonNode> objects = list(name, JsonNode::isObject, "a list of objects").orElse(List.of());
    return objects.stream().map(one -> of(one, List.of(known))).toList();
  }

  private Optional<List<JsonNode>> list(String name, Predicate<JsonNode> fits, String wanted) {
    return field(name, value -> value.isArray() && Json.elements(value).allMatch(fits), wanted)
        .map(value -> Json.elements(value).toList());
  }

  /** Neither git nor a database can keep these. */
  private static void requireStorable(String name, String text) {
    if (text.codePoints()
        .anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
      throw Problem.bad("the field '" + name + "' holds a NUL or half of a surrogate pair");
    }
  }

  Optional<Integer> positive(String name) {
    return field(name, value -> value.isInt() && value.intValue() > 0, "a whole number from 1")
        .map(JsonNode::intValue);
  }

  Optional<Boolean> flag(String name) {
    return field(name, JsonNode::isBoolean, "true or false").map(JsonNode::booleanValue);
  }

  private Optional<JsonNode> field(String name, Predicate<JsonNode> fits, String wanted) {
    if (!object.hasNonNull(name)) {
      return Optional.empty();
    }
    if (!fits.test(object.get(name))) {
      throw Problem.bad("the field '" + name + "' must be " + wanted);
    }
    return Optional.of(object.get(name));
  }
}
