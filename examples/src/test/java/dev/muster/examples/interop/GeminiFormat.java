package dev.muster.examples.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Google's streamGenerateContent, with Gemini CLI's tools. */
final class GeminiFormat implements ModelFormat {
  @Override
  public Optional<ModelRequest> read(String path, JsonNode body) {
    if (body.path("tools").isEmpty()) {
      return Optional.empty();
    }
    StringJoiner conversation = new StringJoiner("\n");
    String prompt = "";
    boolean afterTool = false;
    for (JsonNode message : body.path("contents")) {
      // Neighbouring messages from the user are merged, so only the last part is the newest.
      for (JsonNode part : message.path("parts")) {
        afterTool = part.has("functionResponse");
        String text = part.path("text").asText();
        conversation.add(afterTool ? part.at("/functionResponse/response").toString() : text);
        prompt = part.has("text") && message.path("role").asText().equals("user") ? text : prompt;
      }
    }
    String model = path.substring(path.lastIndexOf('/') + 1, path.lastIndexOf(':'));
    return Optional.of(new ModelRequest(model, conversation.toString(), prompt, afterTool));
  }

  @Override
  public List<String> write(ModelReply reply, String callId) {
    ObjectNode event = ModelFormat.object();
    ObjectNode candidate = event.putArray("candidates").addObject();
    ObjectNode part =
        candidate.putObject("content").put("role", "model").putArray("parts").addObject();
    if (reply instanceof ModelReply.Hang hang) {
      part.put("text", hang.text());
      return List.of(event.toString());
    }
    if (reply instanceof ModelReply.Write write) {
      call(part, "write_file").put("file_path", write.path()).put("content", write.content());
    } else if (reply instanceof ModelReply.Run run) {
      call(part, "run_shell_command").put("command", run.command());
    } else {
      part.put("text", ((ModelReply.Text) reply).text());
    }
    candidate.put("finishReason", "STOP");
    event
        .putObject("usageMetadata")
        .put("promptTokenCount", INPUT_TOKENS)
        .put("candidatesTokenCount", OUTPUT_TOKENS)
        .put("totalTokenCount", INPUT_TOKENS + OUTPUT_TOKENS);
    return List.of(event.toString());
  }

  private static ObjectNode call(ObjectNode part, String tool) {
    return part.putObject("functionCall").put("name", tool).putObject("args");
  }
}
