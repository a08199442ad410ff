package dev.muster.orchestration.preset.internal.domain;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The keys and values of an agent's file, or of a block in it, in their order. A key may repeat. A
 * value is text, a list of values, or another block; a key that was given none is left out.
 */
public record AgentSettings(List<Setting> all) {
  static final AgentSettings NONE = new AgentSettings(List.of());

  /** One key, as it is written, and its value. */
  public record Setting(String key, Object value) {
    /** The key with no regard to its case, hyphens or underscores. */
    String name() {
      return TeamNames.letters(key);
    }
  }

  public AgentSettings {
    all = List.copyOf(all);
  }

  /** The settings in an object, with each scalar as its text. */
  public static AgentSettings of(JsonNode object) {
    return new AgentSettings(
        object.properties().stream()
            .map(field -> new Setting(field.getKey(), valueOf(field.getValue())))
            .toList());
  }

  private static Object valueOf(JsonNode node) {
    if (node.isArray()) {
      return StreamSupport.stream(node.spliterator(), false).map(AgentSettings::valueOf).toList();
    }
    return node.isObject() ? of(node) : node.asText();
  }

  Stream<Object> values(String name) {
    return all.stream().filter(setting -> setting.name().equals(name)).map(Setting::value);
  }

  /** The key's first text, even if that is in a list; empty if it has none. */
  String text(String name) {
    return values(name)
        .flatMap(value -> value instanceof List<?> list ? list.stream() : Stream.of(value))
        .filter(String.class::isInstance)
        .map(text -> text.toString().strip())
        .findFirst()
        .orElse("");
  }

  /** Those whose key is written above them too. */
  List<Setting> repeats() {
    Set<String> seen = new HashSet<>();
    return all.stream().filter(setting -> !seen.add(setting.key())).toList();
  }
}
