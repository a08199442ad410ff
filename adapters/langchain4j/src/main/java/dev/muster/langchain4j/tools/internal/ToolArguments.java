package dev.muster.langchain4j.tools.internal;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.json.internal.Json;
import java.util.List;

/** A tool call's arguments. What is wrong with them is thrown in words for the model. */
public final class ToolArguments {
  private final JsonNode json;

  private ToolArguments(JsonNode json) {
    this.json = json;
  }

  /** Strict, since the policy and the tool must not read one text in two ways. */
  public static ToolArguments parse(String text) {
    JsonNode json;
    try {
      json = Json.READER.with(StreamReadFeature.STRICT_DUPLICATE_DETECTION).readTree(text);
    } catch (JacksonException e) {
      throw new IllegalArgumentException(
          "the arguments are not valid JSON: " + ModelExcerpts.line(e.getOriginalMessage(), 200),
          e);
    }
    if (!json.isObject()) {
      throw new IllegalArgumentException("the arguments must be one JSON object");
    }
    return new ToolArguments(json);
  }

  public boolean has(String name) {
    return json.hasNonNull(name);
  }

  public String text(String name) {
    if (!json.path(name).isTextual()) {
      throw mustBe(name, "a string");
    }
    return json.path(name).asText();
  }

  /** A number from 1. Small models often put it in quotes. */
  public int count(String name, int otherwise) {
    if (!has(name)) {
      return otherwise;
    }
    String digits = json.path(name).asText();
    if (!digits.matches("[1-9][0-9]{0,8}")) {
      throw mustBe(name, "a whole number from 1");
    }
    return Integer.parseInt(digits);
  }

  public boolean flag(String name) {
    String word = has(name) ? json.path(name).asText() : "false";
    if (!word.equals("true") && !word.equals("false")) {
      throw mustBe(name, "true or false");
    }
    return word.equals("true");
  }

  /** None, one or a list. */
  List<String> paths(String name) {
    if (!has(name)) {
      return List.of();
    }
    JsonNode value = json.path(name);
    List<JsonNode> all = value.isArray() ? Json.elements(value).toList() : List.of(value);
    if (!all.stream().allMatch(JsonNode::isTextual)) {
      throw mustBe(name, "a path as a string");
    }
    return all.stream().map(JsonNode::asText).toList();
  }

  private static IllegalArgumentException mustBe(String name, String what) {
    return new IllegalArgumentException("the argument '" + name + "' must be " + what);
  }
}
