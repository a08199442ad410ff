package dev.muster.review.finding.internal.domain;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Optional;

/**
 * A JSON value in the middle of an answer. It is the factory of the value's nodes, and notes where
 * each begins, so that one which is no finding can be quoted as its reviewer wrote it.
 */
final class EmbeddedJson extends JsonNodeFactory {
  private static final int MAX_DEPTH = 32;

  private final char[] text;
  private final int start;
  private final JsonParser parser;
  private final IdentityHashMap<JsonNode, Integer> starts = new IdentityHashMap<>();
  private Optional<JsonNode> value = Optional.empty();
  private int end;

  private EmbeddedJson(char[] text, int start, JsonParser parser) {
    this.text = text;
    this.start = start;
    this.parser = parser;
  }

  static EmbeddedJson read(char[] text, int start) {
    try (JsonParser parser = reader().createParser(text, start, text.length - start)) {
      EmbeddedJson json = new EmbeddedJson(text, start, parser);
      json.readValue();
      return json;
    } catch (IOException e) {
      throw new IllegalStateException("characters in memory could not be read", e);
    }
  }

  /**
   * A comment or a repeated key is malformed, since an objection in it would be lost. Numbers keep
   * their digits, since 3.10 may be a version.
   */
  private static ObjectReader reader() {
    return Json.LENIENT_READER
        .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .without(JsonReadFeature.ALLOW_JAVA_COMMENTS)
        .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
        .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
        .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
        .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }

  private void readValue() {
    try {
      value = Optional.of(reader().with(this).readTree(parser));
    } catch (IOException | IllegalArgumentException malformed) {
      value = Optional.empty();
    }
    end = Math.min(text.length, start + (int) parser.currentLocation().getCharOffset());
  }

  /** Empty if it is malformed. */
  Optional<JsonNode> value() {
    return value;
  }

  /** Where in the answer it ends, or goes wrong. */
  int end() {
    return end;
  }

  /** A scalar's text, or the very characters of an array or an object. */
  String quote(JsonNode node) {
    Integer from = starts.get(node);
    return from == null ? node.asText("") : new String(text, from, read(text, from).end - from);
  }

  @Override
  public ObjectNode objectNode() {
    return noteStart(super.objectNode());
  }

  @Override
  public ArrayNode arrayNode() {
    return noteStart(super.arrayNode());
  }

  private <N extends JsonNode> N noteStart(N node) {
    if (parser.getParsingContext().getNestingDepth() > MAX_DEPTH) {
      throw new IllegalArgumentException("it is nested too deep");
    }
    starts.put(node, start + (int) parser.currentTokenLocation().getCharOffset());
    return node;
  }
}
