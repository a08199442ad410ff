package dev.muster.core.text.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The patterns of one {@code .gitignore}. As in git, both they and names are bytes, one to a
 * character. Immutable.
 */
public final class IgnoreFile {
  private static final String BOM = "\u00EF\u00BB\u00BF";

  private final List<Rule> rules;

  private record Rule(Glob glob, boolean negated, boolean foldersOnly) {}

  private IgnoreFile(List<Rule> rules) {
    this.rules = rules;
  }

  public static IgnoreFile parse(byte[] content) {
    String text = new String(content, ISO_8859_1);
    return new IgnoreFile(
        Stream.of(text.substring(text.startsWith(BOM) ? BOM.length() : 0).split("\r?\n|\r$", -1))
            .flatMap(line -> rule(line).stream())
            .toList());
  }

  private static Optional<Rule> rule(String line) {
    int end = 0;
    for (int at = 0; at < line.length(); at++) {
      if (line.charAt(at) != ' ') {
        at += line.charAt(at) == '\\' ? 1 : 0;
        end = Math.min(at + 1, line.length());
      }
    }
    boolean negated = line.startsWith("!");
    boolean foldersOnly = line.startsWith("/", end - 1);
    String pattern = line.substring(negated ? 1 : 0, foldersOnly ? end - 1 : end);
    if (pattern.isEmpty() || line.startsWith("#")) {
      return Optional.empty();
    }
    return Glob.parse(pattern).map(glob -> new Rule(glob, negated, foldersOnly));
  }

  /**
   * Whether the last pattern that matches says to ignore a path; empty if none does.
   *
   * @param path its names, from this file's folder down
   */
  public Optional<Boolean> ignores(List<String> path, boolean isFolder, boolean ignoreCase) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      Rule rule = rules.get(i);
      if ((isFolder || !rule.foldersOnly()) && rule.glob().matches(path, ignoreCase)) {
        return Optional.of(!rule.negated());
      }
    }
    return Optional.empty();
  }
}
