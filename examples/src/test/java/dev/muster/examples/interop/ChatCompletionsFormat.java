package dev.muster.examples.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** OpenAI's chat completions, with opencode's tools. */
final class ChatCompletionsFormat implements ModelFormat {
  @Override
  public Optional<ModelRequest> read(String path, JsonNode body) {
    if (body.path("tools").isEmpty()) {
      return Optional.empty();
    }
    StringJoiner conversation = new StringJoiner("\n");
    String prompt = "";
    String role = "";
    for (JsonNode message : body.path("messages")) {
      role = message.path("role").asText();
      JsonNode content = message.path("content");
      String text =
          content.isTextual()
              ? content.asText()
              : String.join("\n", content.findValuesAsText("text"));
      prompt = role.equals("user") ? text : prompt;
      if (!role.equals("system")) {
        conversation.add(text);
      }
    }
    return Optional.of(
        new ModelRequest(
            body.path("model").asText(), conversation.toString(), prompt, role.equals("tool")));
  }

  @Override
  public List<String> write(ModelReply reply, String callId) {
    if (reply instanceof ModelReply.Hang hang) {
      return List.of(chunk(ModelFormat.object().put("content", hang.text()), null).toString());
    }
    if (reply instanceof ModelReply.Text text) {
      return finished(ModelFormat.object().put("content", text.text()), "stop");
    }
    ObjectNode arguments = ModelFormat.object();
    if (reply instanceof ModelReply.Write write) {
      arguments.put("filePath", write.path()).put("content", write.content());
    } else {
      arguments.put("command", ((ModelReply.Run) reply).command()).put("description", "A command");
    }
    ObjectNode delta = ModelFormat.object();
    delta
        .putArray("tool_calls")
        .addObject()
        .put("index", 0)
        .put("id", callId)
        .put("type", "function")
        .putObject("function")
        .put("name", reply instanceof ModelReply.Write ? "write" : "bash")
        .put("arguments", arguments.toString());
    return finished(delta, "tool_calls");
  }

  private static List<String> finished(ObjectNode delta, String reason) {
    ObjectNode last = chunk(ModelFormat.object(), reason);
    last.putObject("usage")
        .put("prompt_tokens", INPUT_TOKENS)
        .put("completion_tokens", OUTPUT_TOKENS)
        .put("total_tokens", INPUT_TOKENS + OUTPUT_TOKENS);
    return List.of(chunk(delta, null).toString(), last.toString(), "[DONE]");
  }

  private static ObjectNode chunk(ObjectNode delta, @Nullable String finishReason) {
    ObjectNode chunk = ModelFormat.object().put("id", "scripted");
    chunk
        .putArray("choices")
        .addObject()
        .put("index", 0)
        .put("finish_reason", finishReason)
        .set("delta", delta);
    return chunk;
  }
}
