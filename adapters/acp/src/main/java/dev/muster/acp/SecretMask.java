package dev.muster.acp;

import java.util.Comparator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Masks the secrets that an agent was given, when the agent prints it back. */
final class SecretMask {
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH");

  private final Map<String, String> namesByValue =
      new TreeMap<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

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
        .forEach(secret -> namesByValue.put(secret, name));
  }

  /** The text with each value, longest first, replaced by {@code ${NAME}}. */
  String mask(String text) {
    String masked = text;
    for (Map.Entry<String, String> secret : namesByValue.entrySet()) {
      masked = masked.replace(secret.getKey(), "${" + secret.getValue() + "}");
    }
    return masked;
  }
}
