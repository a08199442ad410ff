package dev.muster.review.panel.internal.domain;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A prompt with places for the reviewer's name, the scope and the guidelines. */
public final class InstructionTemplate {
  private static final List<String> NAMES = List.of("reviewer", "scope", "guidelines");
  private static final Pattern PLACE =
      Pattern.compile("\\\\\\{\\{|\\{\\{(?:\\h*+([^{}\\n]{0,60}?)\\h*+}})?");

  private final String text;

  private InstructionTemplate(String text) {
    this.text = text;
  }

  /** Throws {@link IllegalArgumentException}, with words that follow the template's name. */
  public static InstructionTemplate parse(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("is empty");
    }
    for (Matcher place = PLACE.matcher(text); place.find(); ) {
      String name = place.group(1);
      if (!isEscape(place) && (name == null || !NAMES.contains(name.toLowerCase(Locale.ROOT)))) {
        throw new IllegalArgumentException(
            "is broken at line "
                + text.substring(0, place.end()).lines().count()
                + (name == null ? ": '{{' is not closed" : ": '" + place.group() + "' is unknown")
                + "; use {{reviewer}}, {{scope}} or {{guidelines}}, or write \\{{ for the braces themselves");
      }
    }
    return new InstructionTemplate(text.strip());
  }

  boolean uses(String name) {
    return PLACE.matcher(text).results().anyMatch(place -> name.equalsIgnoreCase(place.group(1)));
  }

  /** In one pass, so that braces in a value stay text. */
  String fill(Map<String, String> values) {
    return PLACE
        .matcher(text)
        .replaceAll(
            place ->
                isEscape(place)
                    ? "{{"
                    : Matcher.quoteReplacement(
                        values.getOrDefault(place.group(1).toLowerCase(Locale.ROOT), "")));
  }

  private static boolean isEscape(MatchResult place) {
    return place.group().startsWith("\\");
  }
}
