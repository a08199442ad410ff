package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.internal.Failures;
import dev.muster.core.json.internal.Json;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Selects a session's model, or fails: another model is never used in its place. */
record ModelSelector(RpcConnection connection, String sessionId, String model) {
  /** Selects it in the way that the answer which opened the session offers. */
  CompletableFuture<Void> select(JsonNode session) {
    Optional<ConfigOption> option = ConfigOption.in(session, "model");
    if (option.isPresent()) {
      return byConfigOption(option.get());
    }
    if (session.path("models").isObject()) {
      return bySetModel(session.path("models"));
    }
    throw refusal("it offers no choice of model; name the model in its command line instead");
  }

  /** The list may hold only short names, so the agent decides on a model that is not in it. */
  private CompletableFuture<Void> byConfigOption(ConfigOption option) {
    if (option.current().equals(model)) {
      return CompletableFuture.allOf();
    }
    Optional<String> listed = pick(option.choices(), "value");
    String value = listed.orElse(model);
    String offers = listed.isPresent() ? "" : "; " + offers(option.choices(), "value");
    ObjectNode params = Json.object().put("configId", option.id()).put("value", value);
    return ask("session/set_config_option", params, offers)
        .thenAccept(
            answer -> {
              String now =
                  ConfigOption.in(answer, "model").map(ConfigOption::current).orElse(value);
              // Claude Code answers a full name with its short one.
              boolean isShortName =
                  listed.isEmpty() && (value.contains(now) || !now.equals(option.current()));
              if (!now.equals(value) && !isShortName) {
                throw refusal("it kept " + now + offers);
              }
            });
  }

  /**
   * The draft that config options replaced. It is not in the schema, but Gemini CLI needs it. That
   * takes any name at all, so here the list decides.
   */
  private CompletableFuture<Void> bySetModel(JsonNode models) {
    if (ProtocolJson.text(models, "currentModelId").equals(model)) {
      return CompletableFuture.allOf();
    }
    List<JsonNode> choices = Json.elements(models.path("availableModels")).toList();
    String id = pick(choices, "modelId").orElseThrow(() -> refusal(offers(choices, "modelId")));
    return CompletableFuture.allOf(ask("session/set_model", Json.object().put("modelId", id), ""));
  }

  /** The id of the choice with the model as its id, or else of the only one with it as its name. */
  private Optional<String> pick(List<JsonNode> choices, String idField) {
    if (choices.stream().anyMatch(choice -> ProtocolJson.text(choice, idField).equals(model))) {
      return Optional.of(model);
    }
    List<JsonNode> named =
        choices.stream()
            .filter(one -> ProtocolJson.text(one, "name").equalsIgnoreCase(model))
            .toList();
    return named.size() == 1
        ? Optional.of(ProtocolJson.text(named.get(0), idField))
        : Optional.empty();
  }

  private static String offers(List<JsonNode> choices, String idField) {
    List<String> ids = choices.stream().map(choice -> ProtocolJson.text(choice, idField)).toList();
    return "it offers " + (ids.isEmpty() ? "none" : String.join(", ", ids));
  }

  private CompletableFuture<JsonNode> ask(String method, ObjectNode params, String offers) {
    return connection
        .request(method, params.put("sessionId", sessionId))
        .exceptionally(
            failure -> {
              throw Failures.unwrap(failure) instanceof ErrorResponse error
                  ? refusal("it answered: " + error.errorText() + offers)
                  : new CompletionException(failure);
            });
  }

  private RuntimeException refusal(String why) {
    return connection.unsupported("cannot use the model " + model + ": " + why);
  }
}
