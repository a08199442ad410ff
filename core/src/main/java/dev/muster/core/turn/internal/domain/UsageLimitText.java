package dev.muster.core.turn.internal.domain;

import dev.muster.core.turn.domain.FailureCause;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells a usage limit, which lifts if one waits long enough, from the words of an agent or its
 * provider. A rate limit of a minute or less is none, and nor is credit that has to be bought. The
 * reset time that is found may have just passed.
 */
public final class UsageLimitText {
  private static final Duration SHORT = Duration.ofMinutes(1);
  private static final int ERROR_LENGTH = 8000;
  private static final int ANSWER_LENGTH = 600;

  private static final String PERIOD =
      "(?:hourly|daily|weekly|monthly|session|\\d{1,3}[- ](?:hour|day|week))";
  private static final String WORDS = LimitMessage.NAME;
  private static final String SPENT = LimitMessage.SPENT;

  private static final Pattern ALLOWANCE =
      pattern(
          "(?:usage|"
              + PERIOD
              + ")[ _](?:rate[ _])?(?:limit|quota)s?[ _]"
              + SPENT
              + "|(?:hit|reached|exceeded|exhausted|used up) (?:your|the|its) "
              + WORDS
              + "(?:usage|opus|sonnet|"
              + PERIOD
              + ") (?:rate )?(?:limit|quota)"
              + "|(?:hit|reached) your (?:limit|\\w+ limit for this week)|usageLimitExceeded"
              + "|free usage exceeded|quota (?:has been |is )?exhausted|quota will reset"
              + "|allocated quota exceeded");

  private static final Pattern DAILY = pattern("per[ _-]?day|daily (?:quota|limit)");
  private static final Pattern ANY_LIMIT =
      pattern(
          "rate[ _-]?limit|too many requests|\\b429\\b|(?<!disk )quota|RESOURCE_EXHAUSTED"
              + "|usage limit|spend(?:ing)? (?:limit|cap)|"
              + LimitMessage.STATEMENT);
  private static final Pattern CREDIT =
      pattern(
          "credit balance|insufficient[ _](?:quota|credit|balance|funds)|out of credits"
              + "|add funds|spend(?:ing)? (?:limit|cap)|limit: 0\\b");

  private static final Pattern EMPHASIS =
      pattern("\\*+|(?<![a-z\\d_])_+|_++(?![a-z\\d])|[\\p{So}\\p{Cf}\\x{FE0F}\\x{2139}]");

  /** What follows a colon, in its paragraph or as the next, is being shown and not said. */
  private static final Pattern INTRODUCTION =
      pattern(":[*_]*+(?:\\s*+\\z|\\h*+\\R(?:.++\\R)*+\\z)");

  private UsageLimitText() {}

  /** The limit that a failure's reason tells of, if any. A time with no zone is in this one. */
  public static Optional<FailureCause.UsageLimit> inError(String text, Instant now, ZoneId zone) {
    String said = problem(text);
    boolean allowance = ALLOWANCE.matcher(said).find();
    if (!allowance && !ANY_LIMIT.matcher(said).find()) {
      return Optional.empty();
    }
    Optional<Instant> reset = ResetTime.in(said, now, zone).map(ResetTime::at);
    if (reset.filter(at -> allowance || at.isAfter(now.plus(SHORT))).isPresent()) {
      return Optional.of(new FailureCause.UsageLimit(reset));
    }
    // Google suggests a delay of seconds even when it is the day's quota that is used up.
    return (allowance || DAILY.matcher(said).find()) && !CREDIT.matcher(said).find()
        ? Optional.of(new FailureCause.UsageLimit(Optional.empty()))
        : Optional.empty();
  }

  /** Whether a failure's reason speaks of any limit, be it a short one or one on credit. */
  public static boolean isMentionedIn(String text) {
    String said = problem(text);
    return ALLOWANCE.matcher(said).find()
        || ANY_LIMIT.matcher(said).find()
        || CREDIT.matcher(said).find();
  }

  /** As {@link #inError}, for a message that is the notice of a limit and nothing else. */
  public static Optional<FailureCause.UsageLimit> inMessage(String text, Instant now, ZoneId zone) {
    if (text.length() > ANSWER_LENGTH
        || text.stripLeading().startsWith("* ")
        || !LimitMessage.hasKeyWord(text)) {
      return Optional.empty();
    }
    String said = plain(text.strip().replaceAll("[.!]?\\s*\\R\\s*", ". ")).strip();
    return LimitMessage.isAllOf(said, now, zone) ? inError(said, now, zone) : Optional.empty();
  }

  /**
   * The last lines of an answer, if they are such a message. Lines that the answer introduces, or
   * sets off as code, are its own.
   */
  public static Optional<String> noticeEnding(String answer, Instant now, ZoneId zone) {
    String text = answer.stripTrailing();
    return IntStream.range(Math.max(0, text.length() - ANSWER_LENGTH), text.length())
        .filter(at -> at == 0 || (text.charAt(at - 1) == '\n' && text.charAt(at) > ' '))
        .filter(at -> inMessage(text.substring(at), now, zone).isPresent())
        .filter(at -> !introduces(text.substring(0, at)))
        .mapToObj(text::substring)
        .findFirst();
  }

  /** Whether what follows this part of an answer is quoted by it. */
  public static boolean introduces(String before) {
    String near = before.substring(Math.max(0, before.length() - ANSWER_LENGTH));
    return INTRODUCTION.matcher(near).find()
        || before.lines().filter(line -> line.stripLeading().startsWith("```")).count() % 2 == 1;
  }

  private static String problem(String reason) {
    return plain(FailureText.problem(reason.substring(0, Math.min(reason.length(), ERROR_LENGTH))));
  }

  private static String plain(String text) {
    return EMPHASIS.matcher(text).replaceAll("").replace('’', '\'').replaceAll("[\\s\\h]+", " ");
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
