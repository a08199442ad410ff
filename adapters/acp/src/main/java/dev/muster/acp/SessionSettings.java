package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.acp.AgentSetup.Setting;
import dev.muster.core.internal.Failures;
import dev.muster.core.json.internal.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a session the mode and the options under which its policy binds, and keeps it so. */
final class SessionSettings {
  private static final Logger LOG = LoggerFactory.getLogger(SessionSettings.class);
  private static final int MAX_RESTORES_IN_A_TURN = 10;

  private final RpcConnection connection;
  private final String sessionId;
  private final AgentSetup setup;
  private final JsonNode session;
  private final AtomicInteger restores = new AtomicInteger();

  /** For the session that this answer opened. */
  SessionSettings(RpcConnection connection, String sessionId, AgentSetup setup, JsonNode session) {
    this.connection = connection;
    this.sessionId = sessionId;
    this.setup = setup;
    this.session = session;
  }

  /** A resumed session is set whatever it reports, since it may report nothing, or its default. */
  CompletableFuture<Void> apply(boolean resumed) {
    CompletableFuture<Void> done = CompletableFuture.allOf();
    for (Setting setting : setup.settings()) {
      done = done.thenCompose(before -> apply(setting, resumed));
    }
    return done;
  }

  private CompletableFuture<Void> apply(Setting setting, boolean resumed) {
    Optional<ConfigOption> option = ConfigOption.in(session, setting.id());
    boolean isListed = usesModes(setting) || option.isPresent();
    if (!isListed && !setting.required()) {
      return CompletableFuture.allOf();
    }
    JsonNode modes = session.path("modes");
    String current =
        usesModes(setting)
            ? ProtocolJson.text(modes, "currentModeId")
            : option.map(ConfigOption::current).orElse("");
    if (current.equals(setting.value()) && !resumed) {
      return CompletableFuture.allOf();
    }
    List<String> offered =
        usesModes(setting)
            ? Json.elements(modes.path("availableModes"))
                .map(one -> ProtocolJson.text(one, "id"))
                .toList()
            : option.map(ConfigOption::values).orElse(List.of());
    if (!offered.contains(setting.value()) && (isListed || !resumed)) {
      throw unsupported(
          setting, "it offers " + (offered.isEmpty() ? "none" : String.join(", ", offered)));
    }
    return set(setting);
  }

  void beginTurn() {
    restores.set(0);
  }

  /**
   * Sets back what an update says that the agent has changed. An agent that will not have it is
   * given up, since it would go on without asking.
   *
   * @return whether the update was about the session's settings
   */
  boolean restore(JsonNode update) {
    Map<String, String> reported = reported(update);
    for (Setting setting : setup.settings()) {
      String now = reported.getOrDefault(setting.id(), setting.value());
      if (now.equals(setting.value()) || setting.tolerated().contains(now)) {
        continue;
      }
      String problem = "changed its " + setting.id() + " to " + now + ", where no policy binds it";
      LOG.debug("{} {}", setup.profile().name(), problem);
      if (restores.incrementAndGet() > MAX_RESTORES_IN_A_TURN) {
        connection.process().abort(problem + ", again and again");
      } else {
        set(setting)
            .exceptionally(
                failure -> {
                  connection.process().abort(problem + ", and would not change back");
                  return null;
                });
      }
    }
    return !reported.isEmpty();
  }

  private Map<String, String> reported(JsonNode update) {
    Map<String, String> values = new HashMap<>();
    switch (ProtocolJson.text(update, "sessionUpdate")) {
      case "current_mode_update" ->
          values.put(Setting.MODE, ProtocolJson.text(update, "currentModeId"));
      case "config_option_update" -> {
        for (Setting setting : setup.settings()) {
          ConfigOption.in(update, setting.id())
              .ifPresent(option -> values.put(setting.id(), option.current()));
        }
      }
      case "agent_message_chunk" -> {
        // Gemini CLI's way to tell of a new mode.
        String text = ProtocolJson.text(update.path("content"), "text");
        if (text.matches("\\[MODE_UPDATE] \\w+")) {
          values.put(Setting.MODE, text.substring(text.indexOf(' ') + 1));
        }
      }
      default -> {}
    }
    return values;
  }

  private boolean usesModes(Setting setting) {
    return setting.isMode() && session.path("modes").isObject();
  }

  private CompletableFuture<Void> set(Setting setting) {
    ObjectNode params = Json.object().put("sessionId", sessionId);
    Optional<ConfigOption> option = ConfigOption.in(session, setting.id());
    CompletableFuture<JsonNode> answer =
        setting.isMode() && (usesModes(setting) || option.isEmpty())
            ? connection.request("session/set_mode", params.put("modeId", setting.value()))
            : connection.request(
                "session/set_config_option",
                params
                    .put("configId", option.map(ConfigOption::id).orElse(setting.id()))
                    .put("value", setting.value()));
    return answer.handle(
        (result, failure) -> {
          if (failure != null) {
            throw Failures.unwrap(failure) instanceof ErrorResponse error
                ? unsupported(setting, "it answered: " + error.errorText())
                : new CompletionException(failure);
          }
          String now =
              ConfigOption.in(result, setting.id())
                  .map(ConfigOption::current)
                  .orElse(setting.value());
          if (!now.equals(setting.value())) {
            throw unsupported(setting, "it kept " + now);
          }
          return null;
        });
  }

  private RuntimeException unsupported(Setting setting, String why) {
    String name = setup.profile().name();
    return connection.unsupported(
        ("cannot be held to the " + setup.permissions().label() + " policy, for which ")
            + (name + " needs the " + setting.id() + " '" + setting.value() + "': " + why)
            + ("; update " + name + ", and remove any option or setting that forbids this"));
  }
}
