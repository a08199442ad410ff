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
        .toList();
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
