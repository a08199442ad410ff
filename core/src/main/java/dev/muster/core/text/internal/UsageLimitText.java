package dev.muster.core.text.internal;

import dev.muster.core.turn.domain.FailureCause;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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
  private static final String WORDS = "(?:[\\w'.-]{1,30} ){0,4}?";
  private static final String SPENT = "(?:has been |was |is )?(?:reached|exceeded|exhausted|hit)";

  /** Says that an allowance is used up, and leaves open whether it is a short one. */
  private static final String STATEMENT =
      "(?:you(?:'ve| have)? (?:hit|reached|exceeded|exhausted) (?:your|the|a) "
          + WORDS
          + "(?:limits?|quota|capacity)|you(?:'re| are) out of (?:extra )?usage(?: credits)?|"
          + "(?:(?:the|your|claude|ai|max|pro|opus|sonnet|codex|gemini|free|"
          + PERIOD
          + ") ){0,4}(?:usage limit|rate limit|limit|quota|usage) "
          + SPENT
          + ")";

  private static final Pattern ALLOWANCE =
      pattern(
          "(?:usage|"
              + PERIOD
              + ")[ _](?:rate[ _])?(?:limit|quota)s?[ _]"
              + SPENT
              + "|(?:hit|reached|exceeded|exhausted) (?:your|the|its) "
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
              + STATEMENT);
  private static final Pattern CREDIT =
      pattern(
          "credit balance|insufficient[ _](?:quota|credit|balance|funds)|out of credits"
              + "|add funds|spend(?:ing)? (?:limit|cap)|limit: 0\\b");

  private static final Pattern LEAD_IN =
      pattern("^(?:(?:api )?error: |4\\d\\d:? |sorry, |quota exhausted: ){0,4}");
  private static final Pattern RAW_ERROR = pattern("(?:api )?error: 4\\d\\d \\{.*\\}");
  private static final Pattern CLAUSE_END =
      pattern("[.!](?: |$)| [·∙•|–—-] |[,;:] (?=resets|try|please|it )|(?<=reached) (?=resets)");
  private static final Pattern OPENING =
      pattern(
          STATEMENT
              + "(?:\\|\\d{10,13}| (?:for|on) (?:this |the )?[\\w.-]{1,40}(?: models?)?"
              + "| that restricts the number of .{1,100})?");
  private static final Pattern RESET =
      pattern(
          "(?:(?:it|(?:your|the) (?:limit|quota|usage)|limits?|access)(?: will)?)?"
              + " ?(?:resets?)?(?: .*)?|(?:please )?(?:try again|retry|wait) .*");
  private static final Pattern ADVICE =
      pattern(
          "(?:please )?(?:try again later|upgrade (?:to|your) .*|visit https://.*|learn more.*"
              + "|to (?:get more access|continue using) .*|switch (?:to another )?models?.*"
              + "|(?:ask|contact) your admin.*|review our terms .*|(?:run )?/[a-z-]+(?: to .*)?)"
              + "|\\(request id: .*|https://\\S+");
  private static final Pattern AFTER_TIME = pattern("| or (?:switch|upgrade) .*| before \\w+ \\w+");

  private UsageLimitText() {}

  /** The limit that a failure's reason tells of, if any. A time with no zone is in this one. */
  public static Optional<FailureCause.UsageLimit> inError(String text, Instant now, ZoneId zone) {
    String said = plain(text.substring(0, Math.min(text.length(), ERROR_LENGTH)));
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

  /**
   * As {@link #inError}, for the whole answer of a turn that seemed to complete. It must be the
   * notice and nothing else: one clause that is not a notice's makes it an answer about limits.
   */
  public static Optional<FailureCause.UsageLimit> inAnswer(String text, Instant now, ZoneId zone) {
    if (text.length() > ANSWER_LENGTH) {
      return Optional.empty();
    }
    String said = plain(text.strip().replaceAll("[.!]?\\s*\\R\\s*", ". "));
    String[] clauses = CLAUSE_END.split(LEAD_IN.matcher(said).replaceFirst(""), -1);
    boolean isNotice =
        RAW_ERROR.matcher(said).matches()
            || (OPENING.matcher(clauses[0]).matches()
                && Stream.of(clauses).skip(1).allMatch(rest -> belongs(rest, now, zone)));
    return isNotice ? inError(said, now, zone) : Optional.empty();
  }

  private static boolean belongs(String clause, Instant now, ZoneId zone) {
    return clause.isEmpty()
        || ADVICE.matcher(clause).matches()
        || (RESET.matcher(clause).matches()
            && ResetTime.in(clause, now, zone)
                .filter(time -> AFTER_TIME.matcher(clause.substring(time.end())).matches())
                .isPresent());
  }

  private static String plain(String text) {
    return text.replace('’', '\'').replaceAll("[\\s\\h]+", " ");
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
