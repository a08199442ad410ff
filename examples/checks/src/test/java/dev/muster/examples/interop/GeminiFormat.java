package dev.muster.examples.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Google's streamGenerateContent. */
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
    return Optional.of(new ModelRequest(model, conversation.toString(), prompt, afterTool, body));
  }

  @Override
  public List<JsonNode> text(String text, String id, boolean finished) {
    return reply(ModelFormat.object().put("text", text), finished);
  }

  @Override
  public List<JsonNode> call(ModelReply.Call call, String id) {
    ObjectNode part = ModelFormat.object();
    part.putObject("functionCall").put("name", call.tool()).set("args", call.arguments());
    return reply(part, true);
  }

  private static List<JsonNode> reply(JsonNode part, boolean finished) {
    ObjectNode event = ModelFormat.object();
    ObjectNode candidate = event.putArray("candidates").addObject();
    candidate.putObject("content").put("role", "model").putArray("parts").add(part);
    if (finished) {
      candidate.put("finishReason", "STOP");
      event
          .putObject("usageMetadata")
          .put("promptTokenCount", INPUT_TOKENS)
          .put("candidatesTokenCount", OUTPUT_TOKENS)
          .put("totalTokenCount", INPUT_TOKENS + OUTPUT_TOKENS);
    }
    return List.of(event);
  }
}
