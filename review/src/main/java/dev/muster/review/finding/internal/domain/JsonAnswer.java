package dev.muster.review.finding.internal.domain;

import dev.muster.review.finding.domain.Remark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A JSON value in an answer, and the findings in it.
 *
 * @param end where it ends in the answer, or where it went wrong
 * @param clean whether it is an empty list of findings
 * @param refusal present if it spoils the whole answer
 */
record JsonAnswer(
    int end, List<Remark> remarks, List<String> unread, boolean clean, Optional<Reading> refusal) {
  /** An array of objects may follow prose on its line. Anything else must begin the line. */
  private static final Pattern FIRST =
      Pattern.compile("\\[\\s*+(?:\\{\\s*+(?:\"|\\z)|\\]\\h*+(?:\\n|\\z)|\\z)|\\{\\s*+\"");

  private static final Pattern LATER = Pattern.compile("\\[\\s*+\\{\\s*+\"");
  private static final Pattern OUR_KEY = Pattern.compile("(?i)\"(?:problem|severity|findings)\"");

  private static final Pattern UNFINISHED =
      Pattern.compile(
          "(?i)incomplete|partial|aborted|failed|error|skipped|cancell?ed|truncated|timeout|timed.out");

  /** The value that begins on the line between these places, if any does. */
  static Optional<JsonAnswer> at(String text, int from, int to) {
    if (FIRST.matcher(text).region(from, text.length()).lookingAt()) {
      return Optional.of(read(text, from));
    }
    for (int at = from; at < to && text.charAt(at) != '|'; at++) {
      if (text.charAt(at) == '[' && LATER.matcher(text).region(at, text.length()).lookingAt()) {
        return Optional.of(read(text, at));
      }
    }
    return Optional.empty();
  }

  private static JsonAnswer read(String text, int from) {
    LooseJson json = new LooseJson(text, from);
    Optional<Object> value = json.read();
    int end = json.position();
    if (value.isEmpty()) {
      boolean cutOff = end >= text.length();
      // Other JSON is only code that the reviewer quotes.
      boolean ours = cutOff || OUR_KEY.matcher(text).region(from, end).find();
      Reading broken =
          Reading.not(
              Reading.Kind.PROSE,
              cutOff ? "its JSON is cut off" : "its JSON is malformed",
              List.of());
      return new JsonAnswer(
          end,
          List.of(),
          ours ? List.of(text.substring(from, end)) : List.of(),
          false,
          ours ? Optional.of(broken) : Optional.empty());
    }
    Object found = value.get();
    if (found instanceof LooseJson.Members object) {
      if (isUnfinished(object.values())) {
        Reading gaveUp =
            Reading.not(
                Reading.Kind.GAVE_UP, "it is the report of an incomplete review", List.of());
        return new JsonAnswer(end, List.of(), List.of(), false, Optional.of(gaveUp));
      }
      found = findingsIn(object);
    }
    List<Remark> remarks = new ArrayList<>();
    List<String> unread = new ArrayList<>();
    for (Object item : found instanceof List<?> items ? items : List.of()) {
      if (item instanceof LooseJson.Members object) {
        Fields.remark(object.texts())
            .ifPresentOrElse(
                remarks::add, () -> unread.add(text.substring(object.start(), object.end())));
      } else {
        unread.add(item.toString());
      }
    }
    return new JsonAnswer(
        end, remarks, unread, found instanceof List<?> items && items.isEmpty(), Optional.empty());
  }

  /**
   * An empty list of findings beside an error is a harness's way to say that there was no review.
   */
  private static boolean isUnfinished(Map<String, Object> report) {
    return "incomplete".equals(report.get("verdict"))
        || (report.containsKey("findings")
            && (!List.of("", "false", List.of()).contains(report.getOrDefault("error", ""))
                || UNFINISHED.matcher(report.getOrDefault("status", "").toString()).matches()));
  }

  /** A list, or anything else if the object has nothing to do with findings. */
  private static Object findingsIn(LooseJson.Members object) {
    Object listed = object.values().get("findings");
    if (listed instanceof List<?> items
        && !(items.isEmpty() && object.values().containsKey("problem"))) {
      return items;
    }
    List<Object> found = within(object).toList();
    return found.isEmpty() ? "" : found;
  }

  /** The findings at any depth, under whatever keys. */
  private static Stream<Object> within(Object value) {
    if (value instanceof LooseJson.Members object) {
      boolean isFinding =
          object.values().containsKey("problem") || object.values().containsKey("severity");
      return isFinding
          ? Stream.of(object)
          : object.values().values().stream().flatMap(JsonAnswer::within);
    }
    return value instanceof List<?> items
        ? items.stream().flatMap(JsonAnswer::within)
        : Stream.empty();
  }
}
