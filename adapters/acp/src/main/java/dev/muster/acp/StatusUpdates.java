package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.json.internal.Json;
import java.util.Optional;

/** Reads an agent's plan, commands, context use and title from its updates. */
final class StatusUpdates {
  static final int MAX_ITEMS = 1_000;

  private StatusUpdates() {}

  static Optional<AgentEvent.Status> of(JsonNode update) {
    return switch (ProtocolJson.text(update, "sessionUpdate")) {
      case "plan" -> plan(update.path("entries"));
      // opencode sends no plan but as the result of its tool for one.
      case "tool_call_update" -> plan(update.at("/rawOutput/metadata/todos"));
      case "available_commands_update" -> commands(update.path("availableCommands"));
      case "usage_update" ->
          contextUse(update.path("used").asLong(-1), update.path("size").asLong());
      case "session_info_update" ->
          Optional.of(ProtocolJson.text(update, "title"))
              .filter(title -> !title.isBlank())
              .map(AgentEvent.Title::new);
      default -> Optional.empty();
    };
  }

  private static Optional<AgentEvent.Status> plan(JsonNode entries) {
    if (!entries.isArray()) {
      return Optional.empty();
    }
    return Optional.of(
        new AgentEvent.Plan(
            Json.elements(entries)
                .filter(entry -> !ProtocolJson.text(entry, "status").equals("cancelled"))
                .limit(MAX_ITEMS)
                .map(StatusUpdates::entry)
                .toList()));
  }

  private static PlanEntry entry(JsonNode entry) {
    return new PlanEntry(
        ProtocolJson.text(entry, "content"),
        switch (ProtocolJson.text(entry, "status")) {
          case "in_progress" -> PlanEntry.Status.IN_PROGRESS;
          case "completed" -> PlanEntry.Status.DONE;
          default -> PlanEntry.Status.PENDING;
        });
  }

  private static Optional<AgentEvent.Status> commands(JsonNode commands) {
    if (!commands.isArray()) {
      return Optional.empty();
    }
    return Optional.of(
        new AgentEvent.Commands(
            Json.elements(commands)
                .map(
                    command ->
                        new AgentCommand(
                            ProtocolJson.text(command, "name").replaceFirst("^/", ""),
                            ProtocolJson.text(command, "description"),
                            ProtocolJson.text(command.path("input"), "hint")))
                .filter(command -> !command.name().isEmpty())
                .limit(MAX_ITEMS)
                .toList()));
  }

  private static Optional<AgentEvent.Status> contextUse(long used, long size) {
    return used >= 0 && size > 0
        ? Optional.of(new AgentEvent.ContextUse(used, size))
        : Optional.empty();
  }
}
