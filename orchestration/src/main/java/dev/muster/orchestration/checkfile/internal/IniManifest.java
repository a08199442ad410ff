package dev.muster.orchestration.checkfile.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** {@link Manifests} for setup.cfg, tox.ini and gradle.properties. */
final class IniManifest {
  /** A section's header, then a key. */
  private static final Pattern DEPENDENCIES =
      Pattern.compile(
          "(?s)\\[(metadata|options\\.extras_require)].+|\\[options](\\w+_requires?|packages|py_modules)"
              + "|\\[testenv.*]deps|[\\w.-]*(?i:version)");

  private IniManifest() {}

  static String merged(String old, String now) {
    Map<String, Map<String, String>> kept = sections(old);
    Map<String, Map<String, String>> after = sections(now);
    after.forEach(
        (section, entries) ->
            entries.forEach(
                (key, entry) -> {
                  if (DEPENDENCIES.matcher(section + key).matches()) {
                    kept.computeIfAbsent(section, any -> new LinkedHashMap<>()).put(key, entry);
                  }
                }));
    if (kept.equals(after)) {
      return now;
    }
    if (kept.equals(sections(old))) {
      return old;
    }
    StringBuilder text = new StringBuilder();
    kept.forEach(
        (section, entries) -> {
          text.append(section.isEmpty() ? "" : section + "\n");
          entries.values().forEach(text::append);
        });
    return text.toString();
  }

  /** Each entry's lines by its key, and each section's entries by its header. */
  private static Map<String, Map<String, String>> sections(String text) {
    Map<String, Map<String, String>> sections = new LinkedHashMap<>();
    Map<String, String> entries = new LinkedHashMap<>();
    sections.put("", entries);
    String key = "";
    List<String> lines = text.lines().filter(line -> !line.matches("\\s*([#;].*)?")).toList();
    for (String line : lines) {
      if (line.startsWith("[")) {
        entries = sections.computeIfAbsent(line.strip(), any -> new LinkedHashMap<>());
        key = "";
      } else {
        key = Character.isWhitespace(line.charAt(0)) ? key : line.split("[=:]", 2)[0].strip();
        entries.merge(key, line.stripTrailing() + "\n", String::concat);
      }
    }
    return sections;
  }
}
