package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.json.internal.Json;
import java.util.Optional;
import java.util.function.Consumer;

/** An agent's request for permission, to be answered once. */
record PermissionRequest(JsonNode id, JsonNode params, Consumer<ObjectNode> reply) {
  /**
   * Selects an option by its kind, a standing one only if there is none for this once. With no
   * fitting option the request is cancelled, which grants nothing.
   *
   * @return whether permission was granted
   */
  boolean answer(boolean allow) {
    String verb = allow ? "allow" : "reject";
    Optional<JsonNode> option = option(verb + "_once").or(() -> option(verb + "_always"));
    if (option.isEmpty()) {
      cancel();
      return false;
    }
    send(Json.object().put("outcome", "selected").set("optionId", option.get()));
    return allow;
  }

  void cancel() {
    send(Json.object().put("outcome", "cancelled"));
  }

  private Optional<JsonNode> option(String kind) {
    return Json.elements(params.path("options"))
        .filter(
            option ->
                ProtocolJson.text(option, "kind").equals(kind) && option.hasNonNull("optionId"))
        .map(option -> option.path("optionId"))
        .findFirst();
  }

  private void send(ObjectNode outcome) {
    reply.accept(Json.object().set("outcome", outcome));
  }
}
