package dev.muster.examples.interop;

import static dev.muster.examples.interop.ModelFormat.object;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** OpenAI's responses. */
final class ResponsesFormat implements ModelFormat {
  @Override
  public Optional<ModelRequest> read(String path, JsonNode body) {
    if (body.path("text").has("format")) {
      return Optional.empty();
    }
    StringJoiner conversation = new StringJoiner("\n");
    String prompt = "";
    boolean afterTool = false;
    for (JsonNode item : body.path("input")) {
      String text = ModelFormat.textOf(item.path("content"));
      conversation.add(text + item.path("output").asText());
      prompt = item.path("role").asText().equals("user") ? text : prompt;
      afterTool = item.has("output");
    }
    return Optional.of(
        new ModelRequest(
            body.path("model").asText(), conversation.toString(), prompt, afterTool, body));
  }

  @Override
  public List<JsonNode> text(String text, String id, boolean finished) {
    ObjectNode empty = typed("message").put("id", id).put("role", "assistant");
    empty.putArray("content");
    ObjectNode whole = empty.deepCopy();
    whole.withArray("content").add(typed("output_text").put("text", text));
    List<JsonNode> events =
        List.of(
            typed("response.output_item.added").set("item", empty),
            typed("response.output_text.delta").put("delta", text),
            typed("response.output_item.done").set("item", whole),
            completed(id));
    return finished ? events : events.subList(0, 2);
  }

  @Override
  public List<JsonNode> call(ModelReply.Call call, String id) {
    ObjectNode item =
        typed("function_call")
            .put("call_id", id)
            .put("name", call.tool())
            .put("arguments", call.arguments().toString());
    return List.of(typed("response.output_item.done").set("item", item), completed(id));
  }

  private static JsonNode completed(String id) {
    ObjectNode response = object().put("id", id);
    response
        .putObject("usage")
        .put("input_tokens", INPUT_TOKENS)
        .put("output_tokens", OUTPUT_TOKENS)
        .put("total_tokens", INPUT_TOKENS + OUTPUT_TOKENS);
    return typed("response.completed").set("response", response);
  }

  private static ObjectNode typed(String type) {
    return object().put("type", type);
  }
}
