package dev.muster.checkpoint.git.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The patterns of one {@code .gitignore}. As in git, both they and names are bytes. Immutable. */
final class IgnoreFile {
  private static final String BOM = "\u00EF\u00BB\u00BF";

  private final List<Rule> rules;

  /**
   * One line.
   *
   * @param names one for each name of a path; empty stands for any number of names
   */
  private record Rule(List<Optional<Glob>> names, boolean negated, boolean foldersOnly) {}

  private IgnoreFile(List<Rule> rules) {
    this.rules = rules;
  }

  static IgnoreFile parse(byte[] content) {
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
    List<Optional<Glob>> names = new ArrayList<>();
    if (!pattern.contains("/")) {
      names.add(Optional.empty());
    }
    String[] parts = pattern.substring(pattern.startsWith("/") ? 1 : 0).split("/", -1);
    for (int i = 0; i < parts.length; i++) {
      Optional<Glob> glob = Glob.parse(parts[i]);
      if (glob.isEmpty()) {
        return Optional.empty();
      }
      boolean anyDepth = parts[i].length() > 1 && parts[i].chars().allMatch(c -> c == '*');
      if (anyDepth) {
        names.add(Optional.empty());
      }
      // At the end, two stars stand for at least one name.
      if (!anyDepth || i == parts.length - 1) {
        names.add(glob);
      }
    }
    return Optional.of(new Rule(names, negated, foldersOnly));
  }

  /**
   * Whether the last pattern that matches says to ignore a path; empty if none does.
   *
   * @param path its names, from this file's folder down
   */
  Optional<Boolean> ignores(List<String> path, boolean isFolder, boolean ignoreCase) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      Rule rule = rules.get(i);
      if ((isFolder || !rule.foldersOnly()) && matches(rule.names(), path, ignoreCase)) {
        return Optional.of(!rule.negated());
      }
    }
    return Optional.empty();
  }

  /** From the end, since most patterns are settled by the last name alone. */
  private static boolean matches(
      List<Optional<Glob>> names, List<String> path, boolean ignoreCase) {
    int part = names.size() - 1;
    int gap = -1;
    int gapAt = 0;
    for (int at = path.size() - 1; at >= 0; ) {
      if (part >= 0 && names.get(part).isEmpty()) {
        gap = part--;
        gapAt = at;
      } else if (part >= 0 && names.get(part).get().matches(path.get(at), ignoreCase)) {
        part--;
        at--;
      } else if (gap >= 0) {
        part = gap - 1;
        at = --gapAt;
      } else {
        return false;
      }
    }
    return names.subList(0, part + 1).stream().allMatch(Optional::isEmpty);
  }
}
