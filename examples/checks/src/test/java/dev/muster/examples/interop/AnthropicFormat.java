package dev.muster.examples.interop;

import static dev.muster.examples.interop.ModelFormat.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Anthropic's messages. */
final class AnthropicFormat implements ModelFormat {
  @Override
  public Optional<ModelRequest> read(String path, JsonNode body) {
    if (!body.path("stream").asBoolean() || body.path("output_config").has("format")) {
      return Optional.empty();
    }
    StringJoiner conversation = new StringJoiner("\n");
    String prompt = "";
    boolean afterTool = false;
    for (JsonNode message : body.path("messages")) {
      JsonNode content = message.path("content");
      String text = ModelFormat.textOf(content);
      conversation.add(text);
      if (message.path("role").asText().equals("user")) {
        // A prompt that follows a cancelled call shares a message with that call's result.
        afterTool = content.path(content.size() - 1).path("type").asText().equals("tool_result");
        prompt = afterTool ? prompt : text;
      }
    }
    return Optional.of(
        new ModelRequest(
            body.path("model").asText(), conversation.toString(), prompt, afterTool, body));
  }

  @Override
  public List<JsonNode> text(String text, String id, boolean finished) {
    List<JsonNode> events =
        reply(id, typed("text").put("text", ""), typed("text_delta").put("text", text), "end_turn");
    return finished ? events : events.subList(0, 3);
  }

  @Override
  public List<JsonNode> call(ModelReply.Call call, String id) {
    return reply(
        id,
        typed("tool_use").put("id", id).put("name", call.tool()).set("input", object()),
        typed("input_json_delta").put("partial_json", call.arguments().toString()),
        "tool_use");
  }

  /** A message with nothing in it: the start of a stream, or the answer to a check of a model. */
  static ObjectNode message(String id) {
    ObjectNode message = typed("message").put("id", id).put("role", "assistant");
    message.put("model", "scripted").putArray("content");
    message.putObject("usage").put("input_tokens", INPUT_TOKENS).put("output_tokens", 0);
    return message;
  }

  private static List<JsonNode> reply(String id, JsonNode block, JsonNode delta, String reason) {
    ObjectNode end = typed("message_delta").set("delta", object().put("stop_reason", reason));
    return List.of(
        typed("message_start").set("message", message("msg_" + id)),
        typed("content_block_start").put("index", 0).set("content_block", block),
        typed("content_block_delta").put("index", 0).set("delta", delta),
        typed("content_block_stop").put("index", 0),
        end.set("usage", object().put("output_tokens", OUTPUT_TOKENS)),
        typed("message_stop"));
  }

  private static ObjectNode typed(String type) {
    return object().put("type", type);
  }
}
