package dev.muster.checkpoint.git.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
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

/**
 * Git's settings. Its files are read, with each {@code include}, for where there is no git. What
 * git itself says comes on top.
 */
final class GitConfig {
  static final String EXCLUDES = "core.excludesfile";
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

  /** Git knows its system's settings, its variables and each {@code includeIf}. */
  void askGit(Git git, Path top) {
    Git.Output listed = git.attempt("config", "--list", "--show-origin", "-z");
    String[] parts = FileNames.decode(listed.bytes()).split("\0", -1);
    for (int i = 0; listed.succeeded() && i + 1 < parts.length; i += 2) {
      String[] setting = parts[i + 1].split("\n", 2);
      values.put(setting[0], setting.length < 2 ? "true" : setting[1]);
      if (parts[i].startsWith("file:")) {
        GitFiles.resolve(top, parts[i].substring("file:".length()))
            .filter(file -> !files.contains(file))
            .ifPresent(files::add);
      }
    }
    if (values.containsKey(EXCLUDES)) {
      Git.Output expanded = git.attempt("config", "--type=path", "--get", "-z", EXCLUDES);
      if (expanded.succeeded()) {
        values.put(EXCLUDES, FileNames.decode(expanded.bytes()).replace("\0", ""));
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
        .map(value -> value.replaceFirst("^:\\(optional\\)", ""))
        .flatMap(
            value ->
                value.startsWith("~/")
                    ? GitFiles.resolve(home, value.substring(2))
                    : GitFiles.resolve(folder, value));
  }
}
