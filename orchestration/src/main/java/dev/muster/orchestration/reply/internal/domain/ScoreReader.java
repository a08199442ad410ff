package dev.muster.orchestration.reply.internal.domain;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an evaluator's reply. */
public final class ScoreReader {
  private static final String NUMBER = "(\\d{1,6}+(?:[.,]\\d{1,6}+)?+)";

  /** Words after a bare number may give its scale, as in "1.0 (out of ten)", so none may follow. */
  private static final String NO_SCALE = "(?=$|[.;!](?: |$)|[-–—] \\D)";

  private static final Pattern LABELLED =
      Pattern.compile(
          "(?i)(?:^(?:[-+#] *+){0,6}|[.!?] )(?:final |overall )?score *+[:：=] *+(.{0,40})");
  private static final Pattern VALUE =
      Pattern.compile(
          "(?i)" + NUMBER + " *+(?:(%)|(?:/|out of) *+" + NUMBER + "(?![\\d/-])|" + NO_SCALE + ")");
  private static final Pattern MARKUP = Pattern.compile("[*_`]");
  private static final Pattern PASS = Pattern.compile("(?i)(?:(?:verdict|result): *+)?pass[.!]?");

  private static final Pattern FAIL =
      Pattern.compile("(?i)(?:(?:verdict|result): *+)?fail(?:ed)?\\b");

  private ScoreReader() {}

  /** The score from 0 to 1; of several, the lowest. Empty if there is none, or one is unclear. */
  public static OptionalDouble read(String reply) {
    List<OptionalDouble> scores = labelled(reply).map(ScoreReader::value).toList();
    return scores.contains(OptionalDouble.empty())
        ? OptionalDouble.empty()
        : scores.stream().mapToDouble(OptionalDouble::orElseThrow).min();
  }

  /**
   * A score decides. Only a reply that offers none can pass by the one word {@code PASS} on a line,
   * with no line that says it failed.
   */
  public static boolean passes(String reply, double passScore) {
    if (labelled(reply).findAny().isPresent()) {
      return read(reply).orElse(0) >= passScore;
    }
    return plainLines(reply).anyMatch(line -> PASS.matcher(line).matches())
        && plainLines(reply).noneMatch(line -> FAIL.matcher(line).lookingAt());
  }

  private static Stream<String> plainLines(String reply) {
    return ReplyLines.ownWords(reply).stream()
        .map(line -> MARKUP.matcher(line).replaceAll("").replace('\t', ' ').strip());
  }

  private static Stream<String> labelled(String reply) {
    return plainLines(reply)
        .flatMap(line -> LABELLED.matcher(line).results())
        .map(found -> found.group(1));
  }

  private static OptionalDouble value(String text) {
    Matcher value = VALUE.matcher(text);
    if (!value.lookingAt()) {
      return OptionalDouble.empty();
    }
    BigDecimal points = number(value.group(1));
    BigDecimal scale =
        value.group(2) != null
            ? BigDecimal.valueOf(100)
            : value.group(3) != null ? number(value.group(3)) : BigDecimal.ONE;
    // A bare "1" may be full marks or one in ten.
    boolean unclear =
        value.group(2) == null && value.group(3) == null && value.group(1).equals("1");
    if (unclear || scale.signum() == 0 || points.compareTo(scale) > 0) {
      return OptionalDouble.empty();
    }
    return OptionalDouble.of(points.divide(scale, MathContext.DECIMAL64).doubleValue());
  }

  private static BigDecimal number(String digits) {
    return new BigDecimal(digits.replace(',', '.'));
  }
}
