package dev.muster.orchestration.preset.internal.domain;

import dev.muster.core.text.internal.Names;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an agent's file says of one tool, or of all as {@code *}.
 *
 * @param pattern the commands or paths that it is about; {@code *} for all
 */
record ToolRule(String tool, String pattern, Effect effect) {
  static final String ALL = "*";

  private static final Pattern ITEM = Pattern.compile("(?:[^,\\n(]++|\\([^)]*+\\)?)++");
  private static final Pattern WORD = Pattern.compile("[^\\s(]++(?:\\s*+\\([^)]*+\\)?)?");
  private static final Pattern NAME_LIKE = Pattern.compile("[A-Z]|[^_/]*+[_/]");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_*./-]++");

  /** A lone star after a server's name is all of that server's tools, and no others. */
  private static final Pattern NAME_PART =
      Pattern.compile("\\**+[\\p{L}\\p{N}_][\\p{L}\\p{N}_*]*+");

  private static final Pattern PLAIN_WORD =
      Pattern.compile("(?:\\p{Lu}?[\\p{Ll}\\p{Lo}]++|\\p{Lu}++)\\.?");
  private static final Pattern CONJUNCTION = Pattern.compile("and|or|[|&+/;]{1,2}");

  enum Effect {
    ALLOW,
    DENY,
    ASK,
    UNKNOWN;

    static Effect of(Object value) {
      return switch (value instanceof String word ? Names.key(word) : "") {
        case "allow", "true", "yes", "on" -> ALLOW;
        case "deny", "false", "no", "off" -> DENY;
        case "ask" -> ASK;
        default -> UNKNOWN;
      };
    }
  }

  boolean isWhole() {
    return pattern.equals(ALL) || pattern.equals("**") || pattern.equals("**/*");
  }

  String label() {
    if (tool.equals(ALL) && effect == Effect.UNKNOWN) {
      return pattern;
    }
    return isWhole() ? tool : tool + "(" + pattern + ")";
  }

  /** The rules of a key that names what is allowed. A map only turns tools on and off. */
  static List<ToolRule> allowing(Object value) {
    return value instanceof AgentSettings
        ? of(value)
        : Stream.concat(
                Stream.of(new ToolRule(ALL, ALL, Effect.DENY)),
                items(value)
                    .flatMap(
                        item ->
                            item instanceof String names
                                ? named(names, Effect.ALLOW)
                                : of(item).stream()))
            .toList();
  }

  /** The rules of a key that names what is denied. */
  static List<ToolRule> denying(Object value) {
    return items(value)
        .flatMap(item -> item instanceof String names ? named(names, Effect.DENY) : unknown())
        .filter(rule -> !CONJUNCTION.matcher(rule.tool).matches())
        .flatMap(ToolRule::spelledOut)
        .map(rule -> rule.isProse() ? rule.unreadable() : rule)
        .toList();
  }

  /**
   * A rule for each tool that a restriction may mean, whatever marks join or abbreviate the names.
   * One that shows no name is about all tools. A permission is taken only as it is written.
   */
  Stream<ToolRule> spelledOut() {
    if (effect == Effect.ALLOW || tool.equals(ALL) || (isKnown(tool) && !tool.contains("/"))) {
      return Stream.of(this);
    }
    if (TeamNames.letters(tool).isEmpty()) {
      return Stream.of(unreadable());
    }
    if (!NAME.matcher(tool).matches()) {
      return found(NAME, tool).map(this::about).flatMap(ToolRule::spelledOut);
    }
    List<String> parts = found(NAME_PART, tool).toList();
    Stream<ToolRule> meant = parts.stream().flatMap(ToolGroup::toolsLike).map(this::about);
    return parts.stream().allMatch(ToolRule::isKnown)
        ? meant
        : Stream.concat(meant, Stream.of(this));
  }

  private static boolean isKnown(String tool) {
    return ToolGroup.of(tool) != ToolGroup.OTHER;
  }

  /** A plain word that names no tool we know, such as "everything", may be about any. */
  private boolean isProse() {
    return !isKnown(tool) && PLAIN_WORD.matcher(tool).matches();
  }

  private ToolRule about(String other) {
    return new ToolRule(other, pattern, effect);
  }

  /** The words stand as the pattern, so that a problem can quote them. */
  private ToolRule unreadable() {
    return new ToolRule(ALL, label(), Effect.UNKNOWN);
  }

  /** OpenCode's forms: one effect, a map by tool and perhaps by pattern, or a list of rules. */
  static List<ToolRule> of(Object value) {
    if (value instanceof List<?> rules) {
      return rules.stream().flatMap(ToolRule::listed).toList();
    }
    return value instanceof AgentSettings tools
        ? tools.all().stream().flatMap(one -> ofTool(one.key(), one.value())).toList()
        : List.of(new ToolRule(ALL, ALL, Effect.of(value)));
  }

  private static Stream<ToolRule> ofTool(String tool, Object value) {
    if (value instanceof AgentSettings patterns) {
      return patterns.all().stream()
          .map(one -> new ToolRule(tool, one.key(), Effect.of(one.value())));
    }
    // A list here, as under "deny:", could be about any tool.
    return value instanceof String ? Stream.of(parse(tool, Effect.of(value))) : unknown();
  }

  private static Stream<ToolRule> listed(Object item) {
    if (!(item instanceof AgentSettings rule)
        || rule.text("action").isEmpty()
        || !rule.repeats().isEmpty()) {
      return unknown();
    }
    String resource = rule.text("resource");
    return Stream.of(
        new ToolRule(
            rule.text("action"),
            resource.isEmpty() ? ALL : resource,
            Effect.of(rule.text("effect"))));
  }

  private static Stream<ToolRule> unknown() {
    return Stream.of(new ToolRule(ALL, ALL, Effect.UNKNOWN));
  }

  private static Stream<?> items(Object value) {
    return value instanceof List<?> list ? list.stream() : Stream.of(value);
  }

  /** Names between commas or spaces. A phrase such as "all but Bash" allows nothing. */
  private static Stream<ToolRule> named(String names, Effect effect) {
    return found(ITEM, names)
        .flatMap(
            item -> {
              List<ToolRule> words = found(WORD, item).map(word -> parse(word, effect)).toList();
              return effect == Effect.DENY || areNames(words)
                  ? words.stream()
                  : Stream.of(parse(item, effect));
            });
  }

  private static boolean areNames(List<ToolRule> words) {
    return words.stream()
            .limit(1)
            .allMatch(word -> ToolGroup.of(word.tool) != ToolGroup.OTHER || word.tool.contains("_"))
        && words.stream()
            .allMatch(
                word ->
                    ToolGroup.of(word.tool) != ToolGroup.OTHER
                        || NAME_LIKE.matcher(word.tool).lookingAt());
  }

  /** A name, perhaps with a pattern, as in {@code Bash(git diff:*)}. */
  private static ToolRule parse(String written, Effect effect) {
    String[] parts = written.split("\\(", 2);
    // A bracket that is not closed, or closed too soon, may have taken in other names.
    if (effect != Effect.ALLOW && parts.length > 1 && !parts[1].matches("[^()]*+\\)")) {
      return new ToolRule(ALL, written, Effect.UNKNOWN);
    }
    return new ToolRule(
        parts[0].strip(), parts.length == 1 ? ALL : parts[1].replaceFirst("\\)$", ""), effect);
  }

  private static Stream<String> found(Pattern pattern, String text) {
    return pattern
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .map(String::strip)
        .filter(item -> !item.isEmpty());
  }
}
