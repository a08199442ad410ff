package dev.muster.core.session.domain;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.util.List;

/**
 * What "always allow" covers. Muster keeps it with the session and never passes it to the agent,
 * which so goes on asking. It covers no write outside the session's folder or into {@code .git}.
 *
 * @param subject empty for reads and edits, which are granted as a kind; the exact command or
 *     address for commands and fetches; else the tool's title
 */
public record PermissionGrant(ToolKind kind, String subject) {
  /** Arguments that a model words anew each time, and that do not change what a call does. */
  private static final List<String> REMARKS = List.of("description", "justification", "timeout");

  /** What always allowing this call would grant. */
  public static PermissionGrant of(ToolCall call) {
    return new PermissionGrant(
        call.kind(),
        switch (call.kind()) {
          case READ, EDIT -> "";
          case EXECUTE, FETCH -> target(call);
          case THINK, OTHER -> call.title();
        });
  }

  private static String target(ToolCall call) {
    JsonNode input;
    try {
      input = Json.READER.readTree(call.input());
    } catch (JsonProcessingException notJson) {
      return call.input();
    }
    if (!(input instanceof ObjectNode arguments)) {
      return call.input().isBlank() ? call.title() : call.input();
    }
    arguments.remove(REMARKS);
    if (arguments.isEmpty()) {
      return call.title();
    }
    JsonNode first = arguments.iterator().next();
    return arguments.size() == 1 && first.isTextual() ? first.asText() : Json.write(arguments);
  }

  /** For a button or a list, such as {@code edits in this folder}. */
  public String label() {
    return switch (kind) {
      case READ -> "reading any file";
      case EDIT -> "edits in this folder";
      case EXECUTE, FETCH, THINK, OTHER -> Excerpts.line(subject, 200);
    };
  }
}
