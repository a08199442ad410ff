package dev.muster.checkpoint.git.internal;

import dev.muster.core.git.internal.GitFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Git's settings, from its files. It follows {@code include}, and not {@code includeIf}. */
final class GitConfig {
  private static final int MOST_FILES = 20;
  private static final Pattern LINE =
      Pattern.compile(
          "\\s*+(?:\\[([^\\]]*+)\\])?\\s*+(?:([A-Za-z][A-Za-z0-9-]*+)\\s*+(?:=(.*))?)?.*");

  final List<Path> files = new ArrayList<>();
  private final Map<String, String> values = new HashMap<>();
  private final Path home;

  GitConfig(Path home) {
    this.home = home;
  }

  /** Later files win. */
  void read(Path file) {
    if (files.size() == MOST_FILES) {
      return;
    }
    files.add(file);
    String section = "";
    for (String line : GitFiles.text(file).orElse("").lines().toList()) {
      Matcher parts = LINE.matcher(line);
      if (parts.matches()) {
        section = parts.group(1) == null ? section : parts.group(1).strip();
        String key = (section + "." + parts.group(2)).toLowerCase(Locale.ROOT);
        values.put(key, parts.group(3) == null ? "true" : unquote(parts.group(3)));
        if (key.equals("include.path")) {
          path(key, file.resolveSibling("")).ifPresent(this::read);
        }
      }
    }
  }

  private static String unquote(String raw) {
    StringBuilder value = new StringBuilder();
    boolean quoted = false;
    for (int at = 0; at < raw.length() && (quoted || "#;".indexOf(raw.charAt(at)) < 0); at++) {
      if (raw.charAt(at) == '"') {
        quoted = !quoted;
      } else if (raw.charAt(at) != '\\' || ++at < raw.length()) {
        value.append(raw.charAt(at));
      }
    }
    return value.toString().strip();
  }

  boolean is(String key, String... anyOf) {
    return List.of(anyOf).contains(values.getOrDefault(key, "").toLowerCase(Locale.ROOT));
  }

  Optional<Path> path(String key, Path folder) {
    return Optional.ofNullable(values.get(key))
        .flatMap(
            value ->
                value.startsWith("~/")
                    ? GitFiles.resolve(home, value.substring(2))
                    : GitFiles.resolve(folder, value));
  }
}
