package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.AgentSetting.Choice;
import dev.muster.core.agent.domain.AgentSetting.Kind;
import dev.muster.core.json.internal.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * A session's settings as the agent last described them. The protocol has three forms for them:
 * config options, the older modes, and a draft for models that only Gemini CLI still needs.
 * Thread-safe.
 */
final class OfferedSettings {
  private static final Map<String, Kind> KINDS =
      Map.of("model", Kind.MODEL, "mode", Kind.MODE, "thought_level", Kind.EFFORT);

  private final RpcConnection connection;
  private final String sessionId;
  private final boolean usesModes;
  private final boolean usesModels;
  private volatile List<AgentSetting> settings;

  /** For the session that this answer opened. */
  OfferedSettings(RpcConnection connection, String sessionId, JsonNode session) {
    this.connection = connection;
    this.sessionId = sessionId;
    List<AgentSetting> all = options(session);
    usesModes = session.path("modes").isObject();
    usesModels = session.path("models").isObject() && !has(all, Kind.MODEL);
    if (usesModels) {
      all.add(older(session.path("models"), "Model", Kind.MODEL, "modelId"));
    }
    if (usesModes && !has(all, Kind.MODE)) {
      all.add(older(session.path("modes"), "Mode", Kind.MODE, "id"));
    }
    settings = List.copyOf(all);
  }

  List<AgentSetting> all() {
    return settings;
  }

  /** The setting that has this category, or else this id. */
  Optional<AgentSetting> find(String name) {
    List<AgentSetting> now = settings;
    return Stream.concat(
            now.stream().filter(setting -> setting.kind() == KINDS.get(name)),
            now.stream().filter(setting -> setting.id().equals(name)))
        .findFirst();
  }

  /** The draft's method takes any name at all, so for it only the list can refuse a model. */
  boolean checksModels() {
    return !usesModels;
  }

  /** Takes a {@code session/update}, and tells whether it was about the settings. */
  boolean update(JsonNode update) {
    switch (ProtocolJson.text(update, "sessionUpdate")) {
      case "current_mode_update" -> noteMode(ProtocolJson.text(update, "currentModeId"));
      case "config_option_update" -> noteOptions(update);
      case "agent_message_chunk" -> {
        // Gemini CLI's way to tell of a new mode.
        String text = ProtocolJson.text(update.path("content"), "text");
        if (!text.matches("\\[MODE_UPDATE] \\w+")) {
          return false;
        }
        noteMode(text.substring(text.indexOf(' ') + 1));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Asks for a value, and gives the one that is then in force. */
  CompletableFuture<String> set(AgentSetting setting, String value) {
    ObjectNode params = Json.object().put("sessionId", sessionId);
    CompletableFuture<JsonNode> answer = new CompletableFuture<>();
    CompletableFuture<String> inForce = answer.thenApply(said -> noteSet(setting, value, said));
    if (setting.kind() == Kind.MODE && (usesModes || setting.choices().isEmpty())) {
      connection.request("session/set_mode", params.put("modeId", value), answer);
    } else if (setting.kind() == Kind.MODEL && usesModels) {
      connection.request("session/set_model", params.put("modelId", value), answer);
    } else {
      params.put("configId", setting.id()).put("value", value);
      connection.request("session/set_config_option", params, answer);
    }
    return inForce;
  }

  /** The mode, even of a session that lists none. */
  AgentSetting mode() {
    return find("mode").orElse(new AgentSetting("mode", "Mode", Kind.MODE, "", List.of()));
  }

  private synchronized String noteSet(AgentSetting setting, String value, JsonNode answer) {
    note(setting, value);
    noteOptions(answer);
    return settings.stream()
        .filter(other -> isSame(setting, other))
        .map(AgentSetting::current)
        .findFirst()
        .orElse(value);
  }

  private synchronized void noteMode(String id) {
    note(mode(), id);
  }

  private void note(AgentSetting setting, String value) {
    List<AgentSetting> all = new ArrayList<>(settings);
    if (all.stream().noneMatch(other -> isSame(setting, other))) {
      all.add(setting);
    }
    all.replaceAll(other -> isSame(setting, other) ? other.withCurrent(value) : other);
    settings = List.copyOf(all);
  }

  private static boolean isSame(AgentSetting one, AgentSetting other) {
    return one.id().equals(other.id()) || (one.kind() == other.kind() && one.kind() != Kind.OTHER);
  }

  /** A message has all of the config options, but not what is offered in an older form. */
  private synchronized void noteOptions(JsonNode message) {
    if (message.path("configOptions").isArray()) {
      List<AgentSetting> all = options(message);
      for (AgentSetting old : settings) {
        boolean isOlder =
            old.kind() == Kind.MODE ? usesModes : old.kind() == Kind.MODEL && usesModels;
        if (isOlder && !has(all, old.kind())) {
          all.add(old);
        }
      }
      settings = List.copyOf(all);
    }
  }

  private static boolean has(List<AgentSetting> settings, Kind kind) {
    return settings.stream().anyMatch(setting -> setting.kind() == kind);
  }

  /** Only the first option of a category is of that kind. An id stands in for a missing one. */
  private static List<AgentSetting> options(JsonNode message) {
    JsonNode options = message.path("configOptions");
    List<AgentSetting> all = new ArrayList<>();
    List<String> categories = options.findValuesAsText("category");
    for (JsonNode option : Json.elements(options).limit(StatusUpdates.MAX_ITEMS).toList()) {
      String id = ProtocolJson.text(option, "id");
      Kind byId = categories.contains(id) ? Kind.OTHER : KINDS.getOrDefault(id, Kind.OTHER);
      Kind kind = KINDS.getOrDefault(ProtocolJson.text(option, "category"), byId);
      Stream<JsonNode> ungrouped =
          Json.elements(option.path("options"))
              .flatMap(
                  one -> one.has("options") ? Json.elements(one.path("options")) : Stream.of(one));
      all.add(
          new AgentSetting(
              id,
              ProtocolJson.textOr(option, "name", id),
              has(all, kind) ? Kind.OTHER : kind,
              ProtocolJson.text(option, "currentValue"),
              choices(ungrouped, "value")));
    }
    return all;
  }

  private static AgentSetting older(JsonNode state, String name, Kind kind, String valueField) {
    return new AgentSetting(
        kind == Kind.MODE ? "mode" : "model",
        name,
        kind,
        ProtocolJson.text(state, "current" + name + "Id"),
        choices(Json.elements(state.path("available" + name + "s")), valueField));
  }

  private static List<Choice> choices(Stream<JsonNode> choices, String valueField) {
    return choices
        .map(
            choice -> {
              String value = ProtocolJson.text(choice, valueField);
              String name = ProtocolJson.textOr(choice, "name", value);
              return new Choice(value, name, ProtocolJson.text(choice, "description"), false);
            })
        .toList();
  }
}
