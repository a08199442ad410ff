package dev.muster.review.finding.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewerResult;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows, the JSON and the markers in an answer, in one pass. The rest is prose. */
final class AnswerReader {
  private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.DOTALL;
  private static final String TAG = "(think|thinking|thought|reasoning)>";
  private static final Pattern REASONING =
      Pattern.compile("(?:[^|<\"{]{0,200}[.!:]\\h*+(?=<\\w++>\\h*+$))?<" + TAG, FLAGS);

  /** Some models are given the opening tag in their prompt, and write only this one. */
  private static final Pattern REASONING_ENDS = Pattern.compile("</" + TAG, FLAGS);

  /** A row that has lost the line break before it, or JSON, whose strings are left alone. */
  private static final Pattern RUN_ON =
      Pattern.compile(
          "(\\{\\s*+\")|(?<![|`\"'])(?:\\\\n)?(?<![A-Z])(?:CRITICAL|HIGH|MEDIUM|LOW)\\|[^|\\s]{1,300}:\\d[\\d-]{0,20}+\\|");

  /** A heading, under which a line that names a place is a finding in prose. */
  private static final Pattern HEADING =
      Pattern.compile(
          "\\W{0,8}(critical|high|medium|low)(?: (?:issues?|findings?|severity|priority))?\\W{0,8}",
          FLAGS);

  private static final Pattern PLACE = Pattern.compile("\\w\\.\\w{1,9}+:\\d");

  /** The first letters of a row. */
  private static final Pattern STUMP =
      Pattern.compile("CR(?:I|IT|ITI|ITIC|ITICA|ITICAL)?|HIGH?|MEDIUM|LOW");

  /** What a terminal leaves in text that was saved from it. */
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]{0,40}m");

  /** Quote marks, a heading's signs, a bullet and a number. */
  private static final Pattern LEAD =
      Pattern.compile("[\\h>]*+(?:#{1,6}\\h++)?(?:[-*+\u2022]\\h++)?(?:\\(?\\d{1,5}[.):]\\h*+)?");

  private static final Pattern CLEAN =
      Pattern.compile("[*_`\"]*+NO\\\\?_FINDINGS[*_`\".\\h]*+", FLAGS);
  private static final Pattern GAVE_UP =
      Pattern.compile(
          "(?:[^|\"{]{0,200}[.!:][*_]*+\\h++)?[*_`]*+REVIEW(?:\\\\?_INCOMPLETE| INCOMPLETE(?!\\h++\\p{L}))(?![\\p{L}\\d])[*_`\\h:.,\\p{Pd}]*+(.*+)",
          FLAGS);
  private static final Pattern FILES_READ =
      Pattern.compile(
          "[*_`]*+FILES?\\\\?[_ ](?:I )?(?:READ|REVIEWED)[*_`]*+(?:$|\\h*+:[*_\\h]*+(.*+))", FLAGS);

  private final String text;
  private final RowReader rows = new RowReader();
  private final Set<Remark> remarks = new LinkedHashSet<>();
  private final List<String> unread = new ArrayList<>();
  private @Nullable List<String> filesRead;
  private @Nullable Reading refusal;
  private String heading = "";
  private boolean listing;
  private boolean clean;
  private boolean saidAnything;

  /**
   * How many lines or values have been read, less code fences, and which was an empty array or a
   * quoted marker.
   */
  private int items;

  private int cleanIfLast = -1;

  private boolean reasoned;

  private AnswerReader(String text) {
    this.text = text;
  }

  static Reading read(String answer) {
    if (answer.length() > ReviewerResult.MAX_ANSWER) {
      return Reading.not(
          Reading.Kind.UNUSABLE, "its answer is longer than the limit of 4 MB", List.of());
    }
    return new AnswerReader(
            COLOUR
                .matcher(answer)
                .replaceAll("")
                .replace("\uFEFF", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n'))
        .run();
  }

  private Reading run() {
    int end = -1;
    for (int at = 0; at < text.length() && refusal == null; ) {
      end = end >= at ? end : lineEnd(at);
      at = take(at, end);
      if (remarks.size() > ReviewerResult.MAX_REMARKS) {
        refuse(
            Reading.Kind.UNUSABLE,
            "its answer has more than the limit of " + ReviewerResult.MAX_REMARKS + " findings");
      }
    }
    if (refusal != null) {
      return refusal;
    }
    // In the middle of prose, either is more likely code that is quoted.
    clean |= cleanIfLast == items;
    if (!remarks.isEmpty() || (clean && unread.isEmpty())) {
      return new Reading(
          Reading.Kind.READABLE,
          "",
          List.copyOf(remarks),
          List.copyOf(unread),
          Optional.ofNullable(filesRead).map(List::copyOf));
    }
    if (!saidAnything) {
      return Reading.not(
          Reading.Kind.UNUSABLE,
          reasoned ? "its answer is only reasoning" : "its answer is blank",
          List.of());
    }
    return Reading.not(
        Reading.Kind.PROSE,
        unread.isEmpty()
            ? "its answer has no findings in the format, and does not say NO_FINDINGS"
            : "none of its rows could be read",
        List.copyOf(unread));
  }

  private int lineEnd(int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }

  /** Reads what begins here, and returns where to go on. */
  private int take(int from, int end) {
    Matcher lead = LEAD.matcher(text).region(from, end);
    int start = lead.lookingAt() ? lead.end() : from;
    Matcher reasoning = REASONING.matcher(text).region(start, end);
    if (reasoning.lookingAt()) {
      reasoned = true;
      Matcher close = Pattern.compile("</" + reasoning.group(1) + ">", FLAGS).matcher(text);
      if (close.find(reasoning.end())) {
        return close.end();
      }
      if (saidAnything) {
        remarks.stream().map(UnreadRows::row).forEach(this::skip);
        refuse(Reading.Kind.PROSE, "it is cut off in its reasoning");
      }
      return text.length();
    }
    Matcher ends = REASONING_ENDS.matcher(text).region(start, end);
    if (ends.lookingAt()) {
      // A stray tag must not hide a finding, so only the all-clear is taken back.
      clean = false;
      cleanIfLast = -1;
      return ends.end();
    }
    Matcher runOn = RUN_ON.matcher(text).region(start, end);
    boolean found = runOn.find();
    if (found && runOn.group(1) == null && runOn.start() == start) {
      found = runOn.find();
    }
    if (found && runOn.group(1) == null) {
      takeLine(from, start, runOn.start());
      return runOn.start() + (text.charAt(runOn.start()) == '\\' ? 2 : 0);
    }
    return takeLine(from, start, end);
  }

  /** Reads a line, whose lead ends at {@code start}. */
  private int takeLine(int from, int start, int end) {
    String line = Fields.strip(text.substring(start, end));
    if (line.isEmpty()) {
      listing &= filesRead != null && filesRead.isEmpty();
      return end + 1;
    }
    saidAnything = true;
    items += line.startsWith("```") || line.startsWith("~~~") ? 0 : 1;
    String under = heading;
    Matcher heads = HEADING.matcher(line);
    heading = heads.matches() ? heads.group(1) : "";
    boolean wasListing = listing;
    listing = false;
    String lead = text.substring(from, start);
    if (isMarker(line, lead.contains(">") || lead.contains("+"))) {
      return end + 1;
    }
    Optional<Remark> row =
        line.startsWith("{") || line.startsWith("[{") ? Optional.empty() : rows.read(line);
    if (row.isPresent()) {
      remarks.add(row.get());
      return end + 1;
    }
    Optional<JsonAnswer> json = JsonAnswer.at(text, start, end);
    if (json.isPresent()) {
      int reached = start;
      while (json.isPresent() && json.get().end() > reached && refusal == null) {
        take(json.get());
        reached = json.get().end();
        json = reached < end ? JsonAnswer.at(text, reached, end) : Optional.empty();
      }
      return reached > end ? reached : end + 1;
    }
    if (rows.isBroken(line) || (end + 1 >= text.length() && STUMP.matcher(line).matches())) {
      skip(line);
    } else if (!under.isEmpty() && line.indexOf('|') < 0 && PLACE.matcher(line).find()) {
      skip(under + ": " + line);
    } else if (wasListing && filesRead != null && (start > from || line.indexOf(' ') < 0)) {
      listing = true;
      filesRead.add(Fields.bare(line));
    }
    return end + 1;
  }

  private void take(JsonAnswer json) {
    remarks.addAll(json.remarks());
    json.unread().forEach(this::skip);
    clean |= json.clean() && items == 1;
    cleanIfLast = json.clean() ? items : cleanIfLast;
    json.refusal().ifPresent(reading -> refuse(reading.kind(), reading.reason()));
  }

  private boolean isMarker(String line, boolean quoted) {
    if (line.startsWith(Fields.DISMISSED)) {
      return true;
    }
    Matcher gaveUp = GAVE_UP.matcher(line);
    Matcher files = FILES_READ.matcher(line);
    if (CLEAN.matcher(line).matches()) {
      clean |= !quoted;
      cleanIfLast = items;
    } else if (gaveUp.matches()) {
      String why = Excerpts.line(Objects.toString(gaveUp.group(1), ""), 300);
      refuse(
          Reading.Kind.GAVE_UP,
          "it says that its review is incomplete" + (why.isEmpty() ? "" : ": " + why));
    } else if (files.matches()) {
      String list = Objects.toString(files.group(1), "");
      filesRead = filesRead == null ? new ArrayList<>() : filesRead;
      listing = list.isEmpty();
      if (!listing) {
        // Whole as well, since a path may hold a comma.
        filesRead.add(Fields.bare(list));
        filesRead.addAll(Stream.of(list.split(",", -1)).map(Fields::bare).toList());
      }
    } else {
      return false;
    }
    return true;
  }

  private void skip(String row) {
    if (unread.size() < Reading.MAX_UNREAD) {
      unread.add(Excerpts.line(row, 500));
    }
  }

  private void refuse(Reading.Kind kind, String reason) {
    refusal = Reading.not(kind, reason, List.copyOf(unread));
  }
}
