package dev.muster.core.turn.internal.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.FailureCause.UsageLimit;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageLimitTextTest {
  /** A Wednesday, and 14:00 in the host's zone. */
  private static final Instant NOW = Instant.parse("2026-04-15T12:00:00Z");

  private static final ZoneId HOST = ZoneId.of("Europe/Berlin");

  private static UsageLimit until(String time) {
    return new UsageLimit(
        time.equals("?") ? Optional.empty() : Optional.of(Instant.parse("2026-" + time + "Z")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " <= ",
      quoteCharacter = '`',
      textBlock =
          """
          04-15T16:00:00 <= Usage limit reached. It resets at 18:00
          04-15T16:00:00 <= Usage limit reached, resets at 18:00.
          04-15T16:00:00 <= Usage limit reached, resets 18:00. Please try again then.
          04-15T16:00:00 <= Your usage limit has been reached and will reset at 6pm
          04-15T16:00:00 <= Usage limit reached (resets at 18:00)
          04-15T16:00:00 <= Usage limit reached until 18:00
          04-15T16:00:00 <= ⚠️ **Usage limit reached.** Resets at **18:00** ⏳
          04-15T16:00:00 <= [Error] _Usage limit_ reached—try again after 6 PM, or upgrade to Max!
          04-15T16:00:00 <= Sorry! You've used up your daily quota; it will be available again at 18:00.
          04-15T16:00:00 <= Your Acme Team usage limit was exceeded. You cannot send more until 6pm.
          04-15T16:00:00 <= Usage limit for gpt-5.1-codex reached. Reset time: 18:00
          04-20T07:00:00 <= Usage limit reached. It resets at 9am on Monday.
          04-20T13:00:00 <= Usage limit reached. It resets at 9am (America/New_York) next Monday.
          06-14T16:00:00 <= Usage limit reached · resets 6pm, Jun 14
          06-14T16:00:00 <= Usage limit reached · resets 18:00 on Sunday, 14th of June 2026
          06-14T16:00:00 <= Usage limit reached · resets 14 June 6 pm
          04-16T16:00:00 <= Usage limit reached · resets 18:00 tomorrow
          04-16T18:00:00 <= Usage limit reached · resets 18:00 UTC (tomorrow)
          04-15T16:00:00 <= USAGE LIMIT REACHED. Your limit resets today at 6 p.m.
          04-16T07:00:00 <= Usage limit reached. It resets at 09:00
          04-15T11:58:00 <= Usage limit reached. It resets at 13:58
          04-16T11:58:00 <= Usage limit reached. It resets tomorrow at 13:58
          04-15T18:00:00 <= Usage limit reached. It resets at 18:00 UTC.
          04-15T22:00:00 <= Usage limit reached. It resets at 3:00 PM PDT.
          04-15T12:30:00 <= Usage limit reached. It resets at 18:00 (GMT+05:30).
          04-16T07:00:00 <= Daily quota exceeded. It resets at midnight Pacific Time.
          04-15T13:00:00 <= Usage limit reached. Resets at 2026-04-15T15:00:00.000+02:00
          04-15T13:00:00 <= Usage limit reached. Try again in an hour.
          04-15T12:00:05 <= Usage limit reached. Try again in 5 seconds.
          04-15T15:00:00 <= Claude AI usage limit reached|1776265200
          04-15T18:00:00 <= Claude usage limit reached. Your limit will reset at 1pm (Etc/GMT+5).
          04-15T22:00:00 <= Claude Max usage limit reached. Your limit will reset at 12am.
          04-15T13:00:00 <= 5-hour limit reached ∙ resets 3pm
          04-15T15:30:00 <= You've hit your limit · resets 6:30pm (Asia/Jerusalem)
          04-15T15:40:00 <= You've hit your session limit · resets 5:40pm (Europe/Budapest)
          04-19T22:00:00 <= You've hit your weekly limit · resets Mon 12:00am
          04-20T14:00:00 <= You've hit your Opus limit · resets Apr 20, 10am (America/New_York)
          04-20T08:00:00 <= Weekly limit reached · resets Apr 20 at 10am · /upgrade to keep going
          04-15T14:00:00 <= You're out of extra usage · resets 4pm (Europe/Berlin)
          04-15T13:45:00 <= You’ve hit your usage limit. Try again at 3:45 PM.
          04-21T07:05:00 <= You’ve hit your usage limit. Upgrade to Pro (https://chatgpt.com/explore/pro), visit https://chatgpt.com/settings/usage to purchase more credits or try again at Apr 21st, 2026 9:05 AM.
          04-19T15:02:00 <= You've hit your usage limit. Try again in 4 days 3 hours 2 minutes.
          ? <= You’ve hit your usage limit. To get more access now, send a request to your admin or try again later.
          ? <= Usage limit reached.
          04-15T14:03:04 <= You have exhausted your capacity on this model. Your quota will reset after 2h3m4s.
          ? <= You have exhausted your daily quota on this model.
          04-15T14:05:00 <= 5 hour usage limit reached. It will reset in 2 hours 5 minutes. To continue using this model now, enable usage from your available balance
          04-20T00:00:00 <= You've reached your weekly rate limit. Please wait for your limit to reset on April 20, 2026 at 2:00 AM or switch to auto model to continue.
          04-16T03:23:00 <= Error: Sorry, you've hit a rate limit that restricts the number of Copilot model requests you can make within a specific time period. Please try again in 15 hours 23 minutes.
          04-15T12:45:33 <= Sorry, you've exceeded your 5 hour session limits. Please retry after 2733 seconds.
          05-01T00:00:00 <= API Error: 400 {"error":{"message":"You have reached your specified API usage limits. You will regain access on 2026-05-01 at 00:00 UTC."}}
          """)
  void aNoticeIsALimitAsAnErrorAndAsTheWholeAnswer(String time, String notice) {
    assertThat(UsageLimitText.inError("the agent failed: " + notice, NOW, HOST))
        .contains(until(time));
    assertThat(UsageLimitText.inMessage(notice + "\n", NOW, HOST)).contains(until(time));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " <= ",
      quoteCharacter = '`',
      textBlock =
          """
          04-15T15:00:00 <= 429 {"error":{"type":"usage_limit_reached","resets_at":1776265200}}
          04-15T13:00:00 <= {"type":"usage_limit_reached","resets_in_seconds":3600}
          04-15T15:00:00 <= Rate limit exceeded: free-models-per-day {"X-RateLimit-Reset":"1776265200000"}
          04-15T12:07:12 <= Rate limit reached for gpt-4o on requests per day (RPD): Limit 200. Please try again in 7m12s.
          04-27T09:25:00 <= Quota exhausted: Your token-plan 1-week quota has been exhausted. The quota will reset at 04-27 09:25:00 UTC.
          04-15T16:30:00 <= Usage limit reached for 5 hour. Your limit will reset at 2026-04-15 18:30:00
          04-30T22:00:00 <= You've hit your monthly spend limit · resets 1 May
          ? <= You exceeded your current quota, please check your plan and billing details. Please retry in 34.5s. "quotaId": "GenerateRequestsPerDayPerProjectPerModel"
          04-15T16:00:00 <= Usage limit reached. It resets at 6pm, maybe 5 minutes later
          ? <= Free usage exceeded, subscribe to Go
          ? <= Usage limit reached. It resets at 31:70
          """)
  void aProvidersErrorIsRead(String time, String error) {
    assertThat(UsageLimitText.inError(error, NOW, HOST)).contains(until(time));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Rate limit exceeded. Try again later.",
        "exceeded retry limit, last status: 429 Too Many Requests",
        "Rate limit reached for gpt-4o on tokens per min (TPM). Please try again in 820ms.",
        "This request would exceed your organization's rate limit of 30,000 tokens per minute.",
        "You exceeded your current quota, please check your plan. Please retry in 41.2s.",
        "You exceeded your current quota, please check your plan and billing details.",
        "Quota exceeded. Check your plan and billing details.",
        "Your credit balance is too low to access the Anthropic API.",
        "Your workspace is out of credits. Add credits to continue.",
        "You've hit your monthly spend limit.",
        "You're out of usage credits. Run /usage-credits to keep using Opus.",
        "You've reached your context limit.",
        "write failed: Disk quota exceeded",
        "503 Service unavailable. Try again in 10 minutes.",
        "the agent exited with code 1: Approaching your limit"
      })
  void aShortRateLimitSpentCreditAndOtherErrorsAreNone(String error) {
    assertThat(UsageLimitText.inError(error, NOW, HOST)).isEmpty();
    assertThat(UsageLimitText.inMessage(error, NOW, HOST)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "I added the message: Usage limit reached. It resets at 18:00",
        "\"Usage limit reached. It resets at 18:00\"",
        "Usage limit reached. It resets at 18:00 is what the banner now says.",
        "Usage limit reached. It resets at 18:00.\n\nThat is the new text, and the tests pass.",
        "Usage limit reached errors are now retried after 5 minutes.",
        "Usage limit reached: the handler returns 500, and should return 429.",
        "Usage limit reached. Please add a test for this branch.",
        "Implemented the limiter. When the usage limit is reached it resets in 2 hours.",
        "The daily limit resets at midnight.",
        "Once your usage limit has been reached, it will reset at 6pm.",
        "Handle usage limit reached (resets at 18:00)",
        "**Usage limit reached** is shown until 18:00.",
        "The usage limit is not reached until 18:00.",
        "Usage limit reached until 18:00 was parsed wrongly; fixed.",
        "The banner now reads:\n\nUsage limit reached. It resets at 18:00",
        "**Messages:**\nSigned out\nUsage limit reached",
        "It prints\n```\nUsage limit reached. It resets at 18:00\n```",
        "It prints\n\n    Usage limit reached. It resets at 18:00",
        "It prints\n> Usage limit reached. It resets at 18:00",
        "Cases\n* Usage limit reached",
        "Error: 429 is what the client gets once its usage limit is reached.",
        "- Usage limit reached\n- resets at 18:00"
      })
  void anAnswerAboutLimitsIsNone(String answer) {
    assertThat(UsageLimitText.noticeEnding(answer, NOW, HOST)).isEmpty();
  }

  @Test
  void marksInsideItsWordsHideNoNotice() {
    assertThat(
            UsageLimitText.inMessage(
                "US**AGE** li\u200bmit reached.", Instant.EPOCH, ZoneOffset.UTC))
        .isPresent();
  }

  @Test
  void aNoticeMayEndAnAnswerOfAnyLength() {
    String notice = "Usage limit reached.\nIt resets at 18:00.";

    for (String before : new String[] {"", "NO_FINDINGS\n", "Seen: a.\n".repeat(500) + "\n"}) {
      assertThat(UsageLimitText.noticeEnding(before + notice + "\n", NOW, HOST)).contains(notice);
    }
  }

  @Test
  void whatElseAProcessPrintedTellsNoCause() {
    String limit = "Usage limit reached. It resets at 18:00";

    assertThat(UsageLimitText.inError(FailureText.of("exited", "", limit), NOW, HOST)).isEmpty();
    assertThat(UsageLimitText.inError(FailureText.of("exited", limit, ""), NOW, HOST)).isEmpty();
    assertThat(UsageLimitText.inError(FailureText.of(limit, "", "retry at 15:00"), NOW, HOST))
        .contains(until("04-15T16:00:00"));
  }

  @Test
  void theTurnOfTheDayAndOfTheYearIsCrossedEitherWay() {
    Instant newYear = Instant.parse("2026-01-01T00:02:00Z");
    ZoneId utc = ZoneId.of("UTC");
    UsageLimit justPassed = new UsageLimit(Optional.of(newYear.minusSeconds(180)));

    assertThat(UsageLimitText.inError("Usage limit reached · resets 23:59", newYear, utc))
        .contains(justPassed);
    assertThat(UsageLimitText.inError("Usage limit reached · resets Dec 31, 23:59", newYear, utc))
        .contains(justPassed);
    assertThat(
            UsageLimitText.inError(
                "Usage limit reached · resets Jan 2, 9am", newYear.minusSeconds(86_400), utc))
        .contains(until("01-02T09:00:00"));
  }

  @Test
  @Timeout(20)
  void aFloodIsReadQuickly() {
    for (String piece : new String[] {"you hit the a ", "resets 1", "daily ", " ", "wait 1s"}) {
      assertThat(UsageLimitText.inError("429 " + piece.repeat(500_000), NOW, HOST)).isEmpty();
    }
  }
}
