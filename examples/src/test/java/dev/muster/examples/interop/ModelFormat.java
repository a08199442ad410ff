package dev.muster.examples.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;

/** The wire format of one vendor's model service. */
interface ModelFormat {
  /** What every reply says that it read. */
  int INPUT_TOKENS = 100;

  /** What every reply says that it wrote. */
  int OUTPUT_TOKENS = 10;

  /** The request; empty if it is one of the agent's own chores, such as finding a title. */
  Optional<ModelRequest> read(String path, JsonNode body);

  /** The data of each server-sent event of a reply. */
  List<String> write(ModelReply reply, String callId);

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
