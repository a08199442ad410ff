package dev.muster.review.finding.internal.domain;

import dev.muster.review.finding.domain.Severity;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds severities in prose, by how they are set off from it. In "a low bound" there is none, and
 * neither is there in "Warning:", which may come before anything.
 */
final class SeverityLabels {
  private static final String WORD =
      "((?i:critical|blocker|high|major|medium|moderate|low|minor|nit|p[0-3]))";
  private static final String NOUN = "(?i:\\h(?:severity|priority|issues?|findings?))?";
  private static final String MARKS = "[^\\p{L}\\n]{0,16}+";

  private static final String LEADING =
      "^"
          + MARKS
          + WORD
          + NOUN
          + "(?:(?:[\\]):,|]|\\*\\*|__|\\h\\p{Pd}\\h)[\\]):*_\\h\\p{Pd}]*+|\\h++(?=`?"
          + ProseLocations.FILE
          + "))";

  private static final Pattern LEADS = Pattern.compile(LEADING);
  private static final Pattern ANY_LABEL =
      Pattern.compile(
          "\\||[^\\p{L}]{0,12}+(?:\\p{L}{1,20}+(?:[\\]):\uFF1A\u3011]|\\*\\*|\\h\\p{Pd}\\h)|\\p{Lu}{4,20}+\\h)");
  private static final Pattern ALONE = Pattern.compile(MARKS + WORD + NOUN + MARKS);

  /** Those that a finding's title may give. */
  private static final Pattern SET_OFF =
      Pattern.compile(
          String.join(
              "|",
              LEADING,
              "[\\[(](?=\\p{Lu})" + WORD + NOUN + "[\\])]",
              "\\*\\*(?=\\p{Lu})" + WORD + NOUN + ":?\\*\\*",
              "\\h\\p{Pd}\\h" + WORD + "(?:$|\\h\\p{Pd}\\h|:)",
              "(?i:severity)[\"'*_]{0,3}+\\h?[:=][\"'*_\\h]{0,6}+" + WORD + "\\b"),
          Pattern.MULTILINE);

  /** Those that can only raise one. */
  private static final Pattern ANYWHERE =
      Pattern.compile(
          SET_OFF.pattern() + "|(?<![\\w-])(CRITICAL|BLOCKER|HIGH|P[01])(?![\\w-])",
          Pattern.MULTILINE);

  private SeverityLabels() {}

  static Optional<Severity> inTitle(String line) {
    return highest(SET_OFF, line);
  }

  static Optional<Severity> highest(String text) {
    return highest(ANYWHERE, text);
  }

  /** The severity, if the text is nothing else, as a heading over a group of findings is. */
  static Optional<Severity> alone(String text) {
    Matcher alone = ALONE.matcher(text);
    return alone.matches() ? FindingFields.severity(alone.group(1)) : Optional.empty();
  }

  static boolean leads(String line) {
    return LEADS.matcher(line).lookingAt();
  }

  /** Whether it begins with any label or cell, as a severity in another language would. */
  static boolean mayLead(String line) {
    return ANY_LABEL.matcher(line).lookingAt();
  }

  static String withoutLeading(String line) {
    return LEADS.matcher(line).replaceFirst("");
  }

  private static Optional<Severity> highest(Pattern labels, String text) {
    return labels
        .matcher(text)
        .results()
        .flatMap(label -> IntStream.rangeClosed(1, label.groupCount()).mapToObj(label::group))
        .filter(Objects::nonNull)
        .flatMap(word -> FindingFields.severity(word).stream())
        .max(Comparator.naturalOrder());
  }
}
