package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.AgentQuestion.Field;
import dev.muster.core.agent.domain.AgentQuestion.Kind;
import dev.muster.core.agent.domain.AgentQuestion.Option;
import dev.muster.core.json.internal.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An agent's question to its user, which the protocol calls an elicitation. Answered once. */
record QuestionRequest(JsonNode id, JsonNode params, Consumer<ObjectNode> reply) {
  /** The other mode sends the user to a web page, and is not offered. */
  boolean isForm() {
    return ProtocolJson.textOr(params, "mode", "form").equals("form");
  }

  AgentQuestion question() {
    JsonNode schema = params.path("requestedSchema");
    List<String> required = Json.elements(schema.path("required")).map(JsonNode::asText).toList();
    return new AgentQuestion(
        ProtocolJson.text(params, "message"),
        schema.path("properties").properties().stream()
            .limit(StatusUpdates.MAX_ITEMS)
            .map(one -> field(one.getKey(), one.getValue(), required.contains(one.getKey())))
            .toList());
  }

  /** With no answer, or one that does not fit, the question is declined. */
  void answer(Optional<Map<String, List<String>>> answer) {
    AgentQuestion question = question();
    if (answer.isEmpty() || question.problem(answer.get()).isPresent()) {
      reply.accept(Json.object().put("action", "decline"));
      return;
    }
    ObjectNode content = Json.object();
    for (Field field : question.fields()) {
      for (String value : answer.get().getOrDefault(field.id(), List.of())) {
        switch (field.kind()) {
          case MANY_OF -> content.withArrayProperty(field.id()).add(value);
          case NUMBER -> content.put(field.id(), new BigDecimal(value));
          case BOOLEAN -> content.put(field.id(), Boolean.parseBoolean(value));
          default -> content.put(field.id(), value);
        }
      }
    }
    reply.accept(Json.object().put("action", "accept").set("content", content));
  }

  void cancel() {
    reply.accept(Json.object().put("action", "cancel"));
  }

  private static Field field(String id, JsonNode property, boolean required) {
    JsonNode items = property.has("items") ? property.path("items") : property;
    List<Option> options =
        Stream.of("enum", "oneOf", "anyOf")
            .flatMap(form -> Json.elements(items.path(form)))
            .limit(StatusUpdates.MAX_ITEMS)
            .map(QuestionRequest::option)
            .toList();
    Kind kind =
        switch (ProtocolJson.text(property, "type")) {
          case "array" -> Kind.MANY_OF;
          case "number", "integer" -> Kind.NUMBER;
          case "boolean" -> Kind.BOOLEAN;
          default -> options.isEmpty() ? Kind.TEXT : Kind.ONE_OF;
        };
    return new Field(id, label(property, id), kind, options, required);
  }

  private static Option option(JsonNode option) {
    String value = option.isObject() ? ProtocolJson.text(option, "const") : option.asText();
    return new Option(value, label(option, value));
  }

  private static String label(JsonNode described, String ifNone) {
    String label =
        Stream.of("title", "description")
            .map(field -> ProtocolJson.text(described, field))
            .filter(words -> !words.isBlank())
            .collect(Collectors.joining(": "));
    return label.isEmpty() ? ifNone : label;
  }
}
