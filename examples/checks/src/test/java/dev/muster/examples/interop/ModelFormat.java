package dev.muster.examples.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/** The wire format of one vendor's model service. Replies are the data of server-sent events. */
interface ModelFormat {
  /** What every reply says that it read. */
  int INPUT_TOKENS = 100;

  /** What every reply says that it wrote. */
  int OUTPUT_TOKENS = 10;

  /** The request; empty if it is one of the agent's own chores, such as finding a title. */
  Optional<ModelRequest> read(String path, JsonNode body);

  /** An answer, or only its start. */
  List<JsonNode> text(String text, String id, boolean finished);

  List<JsonNode> call(ModelReply.Call call, String id);

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** The text of a message's content, which is a string or a list of parts. */
  static String textOf(JsonNode content) {
    return content.isTextual()
        ? content.asText()
        : String.join("\n", content.findValuesAsText("text"));
  }
}
