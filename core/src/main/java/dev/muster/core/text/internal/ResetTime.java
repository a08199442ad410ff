package dev.muster.core.text.internal;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * When a message says that a limit resets.
 *
 * @param end where in the message the words for it end
 */
record ResetTime(Instant at, int end) {
  /** Limits often lift late, so a time of day that passed within this long is not tomorrow's. */
  private static final Duration JUST_PASSED = Duration.ofHours(1);

  private static final String MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
  private static final String WEEKDAYS = "mon|tue|wed|thu|fri|sat|sun";
  private static final String CUE =
      "(?i)\\b(?:resets?|resetting|renews?|again|retry|wait|access|until)(?: at| on| after)?:? ";
  private static final String AMOUNT =
      "(\\d{1,7}(?:\\.\\d{1,12})?|an?(?= )) ?"
          + "(ms|milliseconds?|w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?"
          + "|s(?:ec(?:ond)?s?)?)(?![a-z])";

  private static final Pattern EPOCH =
      Pattern.compile(
          "(?i)(?:reached\\||resets?(?:[_ ]?at)?[\"\\\\:= ]{1,6})(\\d{10})(\\d{3})?\\b");
  private static final Pattern SECONDS =
      Pattern.compile(
          "(?i)(?:resets_in_seconds|retry[-_]after|retryDelay)[\"\\\\:= ]{1,6}(\\d{1,8})(?!\\d)");
  private static final Pattern PART = Pattern.compile("(?i)" + AMOUNT);
  private static final Pattern DELAY =
      Pattern.compile(
          CUE + "(?:in |for )?(?:about |less than |~)?(?:(?:,? and |,? )?" + AMOUNT + "){1,5}");
  private static final Pattern CALENDAR =
      Pattern.compile(
          CUE
              + "(?:(?<day>today|tomorrow|(?:"
              + WEEKDAYS
              + ")(?:day|sday|nesday|rsday|urday)?)\\b,? ?)?"
              + "(?:(?:(?<isoYear>\\d{4})-)?(?<isoMonth>\\d\\d)-(?<isoDay>\\d\\d)"
              + "|(?:(?<dayFirst>\\d\\d?) )?(?<month>"
              + MONTHS
              + ")[a-z]{0,6}(?: (?<dayLast>\\d\\d?)(?:st|nd|rd|th)?(?![\\d:]))?"
              + "(?:,? (?<year>\\d{4}))?)?"
              + "(?:(?:T|,? ?at |,? )?(?:(?<named>midnight|noon)"
              + "|(?<hour>\\d\\d?)(?=:\\d\\d| ?[ap]\\.?m\\b)(?::(?<minute>\\d\\d))?"
              + "(?::(?<second>\\d\\d)(?:\\.\\d{1,9})?)?(?: ?(?<half>[ap])(?:m|\\.m\\.?))?))?"
              + "(?: ?\\(?(?<zone>(?-i:[A-Z]\\w+(?:/[\\w+-]+){1,2}"
              + "|(?:UTC|GMT)?[+-]\\d\\d?(?::?\\d\\d)?|UTC|Z|[A-Z]{1,4}T|Pacific(?: [Tt]ime)?))"
              + "\\b\\)?)?");

  /** Any other abbreviation is taken for the host's, whose clock the agent reads too. */
  private static final Map<String, String> ABBREVIATIONS =
      Map.ofEntries(
          Map.entry("PT", "America/Los_Angeles"),
          Map.entry("Pacific", "America/Los_Angeles"),
          Map.entry("ET", "America/New_York"),
          Map.entry("PST", "-8"),
          Map.entry("PDT", "-7"),
          Map.entry("MST", "-7"),
          Map.entry("MDT", "-6"),
          Map.entry("CDT", "-5"),
          Map.entry("EST", "-5"),
          Map.entry("EDT", "-4"),
          Map.entry("CET", "+1"),
          Map.entry("CEST", "+2"),
          Map.entry("JST", "+9"));

  /** Reads text whose spaces are plain and single. A time with no zone is in this one. */
  static Optional<ResetTime> in(String text, Instant now, ZoneId zone) {
    Matcher epoch = EPOCH.matcher(text);
    if (epoch.find()) {
      return Optional.of(
          new ResetTime(Instant.ofEpochSecond(Long.parseLong(epoch.group(1))), epoch.end()));
    }
    for (Matcher calendar = CALENDAR.matcher(text); calendar.find(); ) {
      Optional<Instant> at = onCalendar(calendar, now, zone);
      if (at.isPresent()) {
        return Optional.of(new ResetTime(at.get(), calendar.end()));
      }
    }
    Matcher delay = DELAY.matcher(text);
    if (delay.find()) {
      return Optional.of(new ResetTime(now.plus(duration(delay.group())), delay.end()));
    }
    Matcher seconds = SECONDS.matcher(text);
    return seconds.find()
        ? Optional.of(
            new ResetTime(now.plusSeconds(Long.parseLong(seconds.group(1))), seconds.end()))
        : Optional.empty();
  }

  private static Duration duration(String text) {
    double millis = 0;
    for (Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT)); part.find(); ) {
      String unit = part.group(2);
      long each =
          switch (unit.charAt(0)) {
            case 'w' -> 604_800_000;
            case 'd' -> 86_400_000;
            case 'h' -> 3_600_000;
            case 's' -> 1000;
            default -> unit.equals("ms") || unit.startsWith("milli") ? 1 : 60_000;
          };
      millis += each * (part.group(1).startsWith("a") ? 1 : Double.parseDouble(part.group(1)));
    }
    return Duration.ofMillis(Math.round(millis));
  }

  private static Optional<Instant> onCalendar(Matcher said, Instant now, ZoneId host) {
    String day = requireNonNullElse(said.group("day"), "").toLowerCase(Locale.ROOT);
    int month =
        said.group("month") == null
            ? number(said.group("isoMonth"))
            : place(said.group("month"), MONTHS);
    if (day.isEmpty() && month == 0 && said.group("hour") == null && said.group("named") == null) {
      return Optional.empty();
    }
    ZoneId zone = zone(said.group("zone"), host);
    LocalDate today = LocalDate.ofInstant(now, zone);
    try {
      LocalTime time = time(said);
      if (month != 0) {
        int year = number(said.group("isoYear"), said.group("year"));
        int date = number(said.group("isoDay"), said.group("dayFirst"), said.group("dayLast"));
        LocalDate named = LocalDate.of(year == 0 ? today.getYear() : year, month, date);
        if (year == 0 && named.isBefore(today.minusMonths(1))) {
          named = named.plusYears(1);
        } else if (year == 0 && named.isAfter(today.plusMonths(11))) {
          named = named.minusYears(1);
        }
        return Optional.of(named.atTime(time).atZone(zone).toInstant());
      }
      if (day.startsWith("to")) {
        return Optional.of(
            today.plusDays(day.equals("today") ? 0 : 1).atTime(time).atZone(zone).toInstant());
      }
      Predicate<LocalDate> fits =
          date -> day.isEmpty() || date.getDayOfWeek() == DayOfWeek.of(place(day, WEEKDAYS));
      return today
          .minusDays(1)
          .datesUntil(today.plusDays(8))
          .filter(fits)
          .map(date -> date.atTime(time).atZone(zone).toInstant())
          .filter(now.minus(JUST_PASSED)::isBefore)
          .findFirst();
    } catch (DateTimeException noSuchTime) {
      return Optional.empty();
    }
  }

  private static LocalTime time(Matcher said) {
    if ("noon".equalsIgnoreCase(said.group("named"))) {
      return LocalTime.NOON;
    }
    int hour = number(said.group("hour"));
    String half = said.group("half");
    return LocalTime.of(
        half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0),
        number(said.group("minute")),
        number(said.group("second")));
  }

  private static ZoneId zone(@Nullable String name, ZoneId host) {
    try {
      return name == null ? host : ZoneId.of(name.replaceFirst(" .*", ""), ABBREVIATIONS);
    } catch (DateTimeException unknown) {
      return host;
    }
  }

  /** A name's place, from 1, among names of three letters. */
  private static int place(String name, String names) {
    return names.indexOf(name.substring(0, 3).toLowerCase(Locale.ROOT)) / 4 + 1;
  }

  /** The first of these that was given, or else 0. */
  private static int number(@Nullable String... groups) {
    for (String digits : groups) {
      if (digits != null) {
        return Integer.parseInt(digits);
      }
    }
    return 0;
  }
}
