package dev.muster.langchain4j;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

/** A request in either protocol. */
record Request(JsonNode body) {
  /** One line for each message, tool call and result, the same for both protocols. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    body.path("system").forEach(block -> lines.add("system: " + block.path("text").asText()));
    for (JsonNode message : body.path("messages")) {
      String role = message.path("role").asText();
      JsonNode content = message.path("content");
      if (content.isTextual() && !content.asText().isEmpty()) {
        lines.add(role + ": " + content.asText());
      }
      for (JsonNode block : content) {
        lines.add(
            switch (block.path("type").asText()) {
              case "text" -> role + ": " + block.path("text").asText();
              case "tool_use" -> "call: " + block.path("name").asText() + " " + block.path("input");
              case "tool_result" -> "tool: " + block.path("content").asText();
              default -> role + ": <image>";
            });
      }
      for (JsonNode call : message.path("tool_calls")) {
        JsonNode arguments = Protocol.parse(call.at("/function/arguments").asText());
        lines.add("call: " + call.at("/function/name").asText() + " " + arguments);
      }
    }
    return lines.stream().map(line -> line.replace('"', '\'')).toList();
  }

  String last() {
    List<String> lines = lines();
    return lines.get(lines.size() - 1);
  }

  List<String> tools() {
    return body.path("tools").valueStream().map(tool -> tool.findPath("name").asText()).toList();
  }

  /** Real servers refuse a request unless each call is answered, in the very next messages. */
  boolean callsAndResultsPair() {
    List<String> open = new ArrayList<>();
    for (JsonNode message : body.path("messages")) {
      List<String> results = new ArrayList<>(message.findValuesAsText("tool_call_id"));
      results.addAll(message.findValuesAsText("tool_use_id"));
      if (results.isEmpty() ? !open.isEmpty() : !results.stream().allMatch(open::remove)) {
        return false;
      }
      open.addAll(message.findValuesAsText("id"));
    }
    return open.isEmpty();
  }
}
