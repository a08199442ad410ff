package dev.muster.examples.command;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.http.JsonDocuments;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.workspace.domain.FileTally;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The documents that {@code --json} prints. Each is one line, and as safe as {@link TerminalText}.
 */
final class CommandJson {
  private CommandJson() {}

  static ObjectNode run(
      RunResult result, Optional<List<FileTally>> files, List<RunEvent> events, Path project) {
    ObjectNode json = forCommand(JsonDocuments.run(project, events, result));
    return files.isPresent()
        ? json.set("files", new ObjectMapper().valueToTree(files.get()))
        : json;
  }

  static ObjectNode neverStarted(String reason, Path project) {
    return forCommand(JsonDocuments.cancelledBeforeStart(project, reason));
  }

  /** Here {@code worktrees} lists the members' own, whereas in the HTTP API it is the strategy. */
  private static ObjectNode forCommand(String run) {
    ObjectNode json = read(run);
    return json.set("worktrees", json.get("memberWorktrees"));
  }

  static String runs(List<RunSummary> runs, Optional<String> damage) {
    ObjectNode json = read(JsonDocuments.runs(runs));
    damage.ifPresent(problem -> json.put("problem", problem));
    return write(json);
  }

  static String goal(String goal) {
    return write(object().put("goal", goal));
  }

  /** A document over several lines, for a person. */
  static List<String> indent(String document) {
    return TerminalText.lines(read(document).toPrettyString());
  }

  static ObjectNode read(String document) {
    try {
      return new ObjectMapper().readValue(document, ObjectNode.class);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException("not JSON", e);
    }
  }

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** JSON allows some controls raw. They can only be inside strings, where an escape is equal. */
  static String write(ObjectNode json) {
    return TerminalText.escape(json.toString());
  }
}
