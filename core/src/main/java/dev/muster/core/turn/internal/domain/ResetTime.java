package dev.muster.core.turn.internal.domain;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumMap;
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
 * @param start where in the message the words for it begin
 * @param end where they end
 */
record ResetTime(Instant at, int start, int end) {
  /** Limits often lift late, so a time of day that passed within this long is not tomorrow's. */
  private static final Duration JUST_PASSED = Duration.ofHours(1);

  private static final String MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
  private static final String WEEKDAYS = "mon|tue|wed|thu|fri|sat|sun";
  private static final String CUE =
      "(?i)\\b(?:resets?(?: time)?|resetting|renews?|refreshes|again|retry|wait|access|available"
          + "|back|until|till)(?: at| on| after)?:? ";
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
  private static final Pattern ONE_AMOUNT = Pattern.compile("(?i)" + AMOUNT);
  private static final Pattern DELAY =
      Pattern.compile(
          CUE + "(?:in |for )?(?:about |less than |~)?(?:(?:,? and |,? )?" + AMOUNT + "){1,5}");
  private static final Pattern CALENDAR_CUE = Pattern.compile(CUE);

  /** The parts of a place on the calendar. Each comes once or not at all, in any order. */
  @SuppressWarnings("ImmutableEnumChecker") // A pattern is immutable.
  private enum Part {
    DAY("(?<day>today|tomorrow|(?:" + WEEKDAYS + ")(?:day|sday|nesday|rsday|urday)?)\\b"),
    DATE(
        "(?:(?<isoYear>\\d{4})-)?(?<isoMonth>\\d\\d)-(?<isoDay>\\d\\d)"
            + "|(?=\\d|[a-z]+\\.? \\d)(?:(?<dayFirst>\\d\\d?)(?:st|nd|rd|th)? (?:of )?)?"
            + ("(?<month>" + MONTHS + ")(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\b")
            + "(?:\\.? (?<dayLast>\\d\\d?)(?:st|nd|rd|th)?(?![\\d:]| ?[ap]\\.?m\\b))?"
            + "(?:,? (?<year>\\d{4}))?"),
    TIME(
        "(?<named>midnight|noon)"
            + "|(?<hour>\\d\\d?)(?=:\\d\\d| ?[ap]\\.?m\\b)(?::(?<minute>\\d\\d))?"
            + "(?::(?<second>\\d\\d)(?:\\.\\d{1,9})?)?(?: ?(?<half>[ap])(?:m|\\.m\\.?))?"),
    ZONE(
        "(?<zone>(?-i:[A-Z]\\w+(?:/[\\w+-]+){1,2}"
            + "|(?:UTC|GMT)?[+-]\\d\\d?(?::?\\d\\d)?|UTC|Z|[A-Z]{1,4}T|Pacific(?: [Tt]ime)?))\\b");

    private final Pattern pattern;

    Part(String regex) {
      String joint = "(?:T(?=\\d)|,? ?\\(?(?:(?:at|on|the|this|next|tonight) ){0,2})";
      pattern = Pattern.compile("(?i)" + joint + "(?:" + regex + ")\\)?");
    }
  }

  /** The parts that stand together at one place in a message. */
  private record Parts(Map<Part, Matcher> found, int end) {
    static Parts at(String text, int start) {
      Map<Part, Matcher> found = new EnumMap<>(Part.class);
      int end = start;
      for (int before = -1; end > before; ) {
        before = end;
        for (Part part : Part.values()) {
          Matcher next = part.pattern.matcher(text).region(end, text.length());
          if (next.lookingAt() && found.putIfAbsent(part, next) == null) {
            end = next.end();
          }
        }
      }
      return new Parts(found, end);
    }

    @Nullable String group(Part part, String name) {
      Matcher said = found.get(part);
      return said == null ? null : said.group(name);
    }

    /** The first of these that was given, or else 0. */
    int number(Part part, String... names) {
      for (String name : names) {
        String digits = group(part, name);
        if (digits != null) {
          return Integer.parseInt(digits);
        }
      }
      return 0;
    }
  }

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
          new ResetTime(
              Instant.ofEpochSecond(Long.parseLong(epoch.group(1))), epoch.start(), epoch.end()));
    }
    for (Matcher cue = CALENDAR_CUE.matcher(text); cue.find(); ) {
      Parts parts = Parts.at(text, cue.end());
      Optional<Instant> at = onCalendar(parts, now, zone);
      if (at.isPresent()) {
        return Optional.of(new ResetTime(at.get(), cue.start(), parts.end()));
      }
    }
    Matcher delay = DELAY.matcher(text);
    if (delay.find()) {
      return Optional.of(
          new ResetTime(now.plus(duration(delay.group())), delay.start(), delay.end()));
    }
    Matcher seconds = SECONDS.matcher(text);
    return seconds.find()
        ? Optional.of(
            new ResetTime(
                now.plusSeconds(Long.parseLong(seconds.group(1))), seconds.start(), seconds.end()))
        : Optional.empty();
  }

  private static Duration duration(String text) {
    double millis = 0;
    for (Matcher part = ONE_AMOUNT.matcher(text.toLowerCase(Locale.ROOT)); part.find(); ) {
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

  private static Optional<Instant> onCalendar(Parts said, Instant now, ZoneId host) {
    String day = requireNonNullElse(said.group(Part.DAY, "day"), "").toLowerCase(Locale.ROOT);
    String monthName = said.group(Part.DATE, "month");
    int month = monthName == null ? said.number(Part.DATE, "isoMonth") : place(monthName, MONTHS);
    if (day.isEmpty() && month == 0 && !said.found().containsKey(Part.TIME)) {
      return Optional.empty();
    }
    ZoneId zone = zone(said.group(Part.ZONE, "zone"), host);
    LocalDate today = LocalDate.ofInstant(now, zone);
    try {
      LocalTime time = time(said);
      if (month != 0) {
        int year = said.number(Part.DATE, "isoYear", "year");
        int date = said.number(Part.DATE, "isoDay", "dayFirst", "dayLast");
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

  private static LocalTime time(Parts said) {
    if ("noon".equalsIgnoreCase(said.group(Part.TIME, "named"))) {
      return LocalTime.NOON;
    }
    int hour = said.number(Part.TIME, "hour");
    String half = said.group(Part.TIME, "half");
    return LocalTime.of(
        half == null ? hour : hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0),
        said.number(Part.TIME, "minute"),
        said.number(Part.TIME, "second"));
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
}
