package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Failures;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Selects a session's model, or fails: another model is never used in its place. */
record ModelChoice(Connection connection, String sessionId, String model) {
  /** Selects it among those that the answer which opened the session offers. */
  CompletableFuture<Void> select(JsonNode session) {
    Optional<JsonNode> option = modelOption(session);
    if (option.isPresent()) {
      return byConfigOption(option.get());
    }
    if (session.path("models").isObject()) {
      return bySetModel(session.path("models"));
    }
    throw refusal("it offers no choice of model; name the model in its command line instead");
  }

  private static Optional<JsonNode> modelOption(JsonNode answer) {
    return Stream.of("category", "id")
        .flatMap(
            field ->
                answer
                    .path("configOptions")
                    .valueStream()
                    .filter(option -> Json.text(option, field).equals("model")))
        .findFirst();
  }

  private CompletableFuture<Void> byConfigOption(JsonNode option) {
    if (Json.text(option, "currentValue").equals(model)) {
      return CompletableFuture.allOf();
    }
    List<JsonNode> choices =
        option
            .path("options")
            .valueStream()
            .flatMap(one -> one.has("options") ? one.path("options").valueStream() : Stream.of(one))
            .toList();
    String value = pick(choices, "value");
    ObjectNode params = Json.object().put("configId", Json.text(option, "id")).put("value", value);
    return ask("session/set_config_option", params)
        .thenAccept(
            answer -> {
              String now = modelOption(answer).map(o -> Json.text(o, "currentValue")).orElse(value);
              if (!now.equals(value)) {
                throw refusal("it kept " + now);
              }
            });
  }

  /** The draft that config options replaced. It is not in the schema, but Gemini CLI needs it. */
  private CompletableFuture<Void> bySetModel(JsonNode models) {
    if (Json.text(models, "currentModelId").equals(model)) {
      return CompletableFuture.allOf();
    }
    String id = pick(models.path("availableModels").valueStream().toList(), "modelId");
    return CompletableFuture.allOf(ask("session/set_model", Json.object().put("modelId", id)));
  }

  /** The id of the choice with the model as its id, or else of the only one with it as its name. */
  private String pick(List<JsonNode> choices, String idField) {
    List<String> ids = choices.stream().map(choice -> Json.text(choice, idField)).toList();
    if (ids.contains(model)) {
      return model;
    }
    List<JsonNode> named =
        choices.stream().filter(one -> Json.text(one, "name").equalsIgnoreCase(model)).toList();
    if (named.size() != 1) {
      throw refusal("it offers " + (ids.isEmpty() ? "none" : String.join(", ", ids)));
    }
    return Json.text(named.get(0), idField);
  }

  private CompletableFuture<JsonNode> ask(String method, ObjectNode params) {
    return connection
        .request(method, params.put("sessionId", sessionId))
        .exceptionally(
            failure -> {
              throw new MusterException(
                  "cannot use the model " + model + ": " + Failures.describe(failure));
            });
  }

  private MusterException refusal(String why) {
    return connection.failure("cannot use the model " + model + ": " + why);
  }
}
