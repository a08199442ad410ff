package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.json.internal.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One of a session's config options, as the agent last described it. */
record ConfigOption(JsonNode option) {
  /** The option of a message that has this category, or else this id. */
  static Optional<ConfigOption> in(JsonNode message, String name) {
    return Stream.of("category", "id")
        .flatMap(
            field ->
                Json.elements(message.path("configOptions"))
                    .filter(option -> ProtocolJson.text(option, field).equals(name)))
        .findFirst()
        .map(ConfigOption::new);
  }

  String id() {
    return ProtocolJson.text(option, "id");
  }

  String current() {
    return ProtocolJson.text(option, "currentValue");
  }

  /** Its choices, taken out of their groups. */
  List<JsonNode> choices() {
    return Json.elements(option.path("options"))
        .flatMap(one -> one.has("options") ? Json.elements(one.path("options")) : Stream.of(one))
        .toList();
  }

  List<String> values() {
    return choices().stream().map(choice -> ProtocolJson.text(choice, "value")).toList();
  }
}
