package dev.muster.examples.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** OpenAI's chat completions. */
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
      String text = ModelFormat.textOf(message.path("content"));
      prompt = role.equals("user") ? text : prompt;
      if (!role.equals("system")) {
        conversation.add(text);
      }
    }
    return Optional.of(
        new ModelRequest(
            body.path("model").asText(),
            conversation.toString(),
            prompt,
            role.equals("tool"),
            body));
  }

  @Override
  public List<JsonNode> text(String text, String id, boolean finished) {
    ObjectNode delta = ModelFormat.object().put("content", text);
    return finished ? finished(delta, "stop") : List.of(chunk(delta, null));
  }

  @Override
  public List<JsonNode> call(ModelReply.Call call, String id) {
    ObjectNode delta = ModelFormat.object();
    delta
        .putArray("tool_calls")
        .addObject()
        .put("index", 0)
        .put("id", id)
        .put("type", "function")
        .putObject("function")
        .put("name", call.tool())
        .put("arguments", call.arguments().toString());
    return finished(delta, "tool_calls");
  }

  private static List<JsonNode> finished(ObjectNode delta, String reason) {
    ObjectNode last = chunk(ModelFormat.object(), reason);
    last.putObject("usage")
        .put("prompt_tokens", INPUT_TOKENS)
        .put("completion_tokens", OUTPUT_TOKENS)
        .put("total_tokens", INPUT_TOKENS + OUTPUT_TOKENS);
    return List.of(chunk(delta, null), last, TextNode.valueOf("[DONE]"));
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
