package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Masks the secrets that an agent was given, when the agent prints it back. */
final class SecretMask {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH");

  /** Narrower, since a word that is masked for nothing would garble a file's diff. */
  private static final Pattern KEY_NAME =
      Pattern.compile("(?i).*(KEY|TOKEN|SECRET|PASSW(OR)?D|AUTHORIZATION)");

  private static final Pattern KEY = Pattern.compile("(?=.*\\d)[^/\\s]\\S{11,}");

  private final SortedMap<String, String> namesByValue =
      new TreeMap<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));
  private final Map<String, String> namesByKey = new TreeMap<>(namesByValue.comparator());

  SecretMask(AgentLauncher launcher) {
    launcher
        .environment(Set.of())
        .forEach(
            (name, value) -> {
              if (launcher.variables().containsKey(name) || SECRET_NAME.matcher(name).find()) {
                add(name, value);
              }
            });
    launcher.mcpServers().forEach(server -> server.values().forEach(this::add));
  }

  private void add(String name, String value) {
    // Masking a value such as "1" or "true" would wreck the message and hide nothing.
    int shortest = SECRET_NAME.matcher(name).find() ? 5 : 8;
    Stream.of(value, value.replaceFirst("^(?i:Bearer|Basic) ", ""))
        .map(String::strip)
        .filter(secret -> secret.length() >= shortest)
        .forEach(
            secret -> {
              namesByValue.put(secret, name);
              if (KEY_NAME.matcher(name).matches() && KEY.matcher(secret).matches()) {
                namesByKey.put(secret, name);
              }
            });
  }

  /** The text with each value, longest first, replaced by {@code ${NAME}}. */
  String mask(String text) {
    return mask(text, namesByValue);
  }

  /** The same for the agent's work, where only what is plainly a key is replaced. */
  String maskKeys(String text) {
    return mask(text, namesByKey);
  }

  /** Masks the keys in each string of a message, in place. */
  JsonNode maskKeys(JsonNode value) {
    if (value instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(maskKeys(field.getValue())));
    } else if (value instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, maskKeys(array.get(i)));
      }
    }
    return value.isTextual() ? TextNode.valueOf(maskKeys(value.asText())) : value;
  }

  private static String mask(String text, Map<String, String> names) {
    String masked = text;
    for (Map.Entry<String, String> secret : names.entrySet()) {
      masked = masked.replace(secret.getKey(), "${" + secret.getValue() + "}");
    }
    return masked;
  }
}
