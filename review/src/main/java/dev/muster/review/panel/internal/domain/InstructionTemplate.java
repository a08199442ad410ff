package dev.muster.review.panel.internal.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.text.internal.PromptTemplate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A user's prompt, with places for the reviewer's name, the scope and the guidelines. Its syntax is
 * narrower than Mustache's, ignores letter case and has an escape, so it is checked and translated.
 */
public final class InstructionTemplate {
  private static final List<String> NAMES = List.of("reviewer", "scope", "guidelines");

  /** Escaped braces, a place whether or not it is closed, or a lone brace. */
  private static final Pattern BRACES =
      Pattern.compile("\\\\\\{\\{|\\{\\{(?:\\h*+([^{}\\n]{0,60}?)\\h*+}})?|\\{");

  private final String mustache;

  private InstructionTemplate(String mustache) {
    this.mustache = mustache;
  }

  /** Throws {@link IllegalArgumentException}, with words that follow the template's name. */
  public static InstructionTemplate parse(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("is empty");
    }
    return new InstructionTemplate(
        BRACES.matcher(text).replaceAll(braces -> toMustache(braces, text)));
  }

  private static String toMustache(MatchResult braces, String text) {
    if (!braces.group().startsWith("{{")) {
      return braces.group().replace("\\", "").replace("{", "{{brace}}");
    }
    String name = Objects.toString(braces.group(1), "").toLowerCase(Locale.ROOT);
    if (!NAMES.contains(name)) {
      throw new IllegalArgumentException(
          "is broken at line "
              + text.substring(0, braces.end()).lines().count()
              + (": '" + braces.group() + "' is ")
              + (braces.group(1) == null ? "not closed" : "unknown")
              + "; use {{reviewer}}, {{scope}} or {{guidelines}}, or write \\{{ for the braces themselves");
    }
    return "{{" + name + "}}";
  }

  boolean uses(String name) {
    return mustache.contains("{{" + name + "}}");
  }

  String fill(Map<String, String> values) {
    return PromptTemplate.parse(mustache).fill(Immutable.with(values, "brace", "{"));
  }
}
