package dev.muster.review.finding.internal.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Severity;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows, the JSON and the markers in an answer, in one pass, and hands every other line to
 * a {@link ProseReader}. Only reasoning is passed over.
 */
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

  /** An array of objects may follow prose on its line. Any other JSON must begin the line. */
  private static final Pattern JSON_FIRST =
      Pattern.compile(
          "\\[\\s*+(?:\\{\\s*+(?:[\"']|\\w++:|\\z)|\\]\\h*+(?:\\n|\\z)|\\z)|\\{\\s*+(?:[\"']|\\w++:)");

  private static final Pattern JSON_LATER = Pattern.compile("\\[\\s*+\\{\\s*+\"");
  private static final Pattern FINDING_KEY =
      Pattern.compile("(?i)\\b(?:problem|severity|findings)[\"']?\\s?:");

  /** The most lines over which one row may be wrapped. */
  private static final int MAX_WRAPS = 4;

  /** The first letters of a row. */
  private static final Pattern START_OF_A_ROW =
      Pattern.compile("CR(?:I|IT|ITI|ITIC|ITICA|ITICAL)?|HIGH?|MEDIUM|LOW");

  /** What a terminal leaves in text that was saved from it. */
  private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]{0,40}m");

  /** Quote marks, a heading's signs, a bullet and a number. */
  private static final Pattern LINE_PREFIX =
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

  /** An entry in that list which is neither a path nor a mark. */
  private static final Pattern NO_PATH =
      Pattern.compile(
          "^(?:none|nothing)\\b(?![./_-]\\w)|^(?!.*\\.\\w++$).*?\\b\\p{L}++ \\p{L}++ \\p{L}++\\b",
          FLAGS);

  private final String text;
  private final char[] chars;
  private final RowReader rows = new RowReader();
  private final ProseReader prose = new ProseReader();
  private final Set<Remark> remarks = new LinkedHashSet<>();
  private final List<UnreadPassage> unread = new ArrayList<>();

  /** A line for each severity of which a table says that there are findings. */
  private final Map<Severity, String> counted = new EnumMap<>(Severity.class);

  private @Nullable List<String> filesRead;
  private @Nullable Refusal refusal;
  private boolean inFileList;
  private boolean clean;
  private boolean saidAnything;

  /**
   * How many lines or values have been read, less code fences, and which was an empty array or a
   * quoted marker.
   */
  private int items;

  private int cleanIfLast = -1;

  private boolean reasoned;

  private record Refusal(ParsedAnswer.Kind kind, String reason) {}

  private AnswerReader(String text) {
    this.text = text;
    chars = text.toCharArray();
  }

  static ParsedAnswer read(String answer) {
    if (answer.length() > ReviewerResult.MAX_ANSWER) {
      return new ParsedAnswer(
          ParsedAnswer.Kind.UNUSABLE,
          "its answer is longer than the limit of 4 MB",
          List.of(),
          List.of(
              new UnreadPassage(
                  "too long to read: " + Excerpts.ends(answer, 1_000),
                  UnreadPassage.Kind.OBJECTION)),
          Optional.empty());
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

  private ParsedAnswer run() {
    int end = -1;
    for (int at = 0; at < text.length() && remarks.size() <= ReviewerResult.MAX_REMARKS; ) {
      end = end >= at ? end : lineEnd(at);
      at = take(at, end);
    }
    boolean broken =
        unread.stream().anyMatch(passage -> passage.kind() == UnreadPassage.Kind.BROKEN);
    ProseReader.Result rest = prose.read(remarks);
    remarks.addAll(rest.remarks());
    rest.unread().forEach(this::addUnread);
    counted.forEach(
        (severity, line) -> {
          if (remarks.stream().noneMatch(remark -> remark.severity().isAtLeast(severity))) {
            addUnread(UnreadPassage.broken(line));
          }
        });
    // In the middle of prose, either is more likely code that is quoted.
    clean |= cleanIfLast == items;
    if (remarks.size() > ReviewerResult.MAX_REMARKS) {
      refuse(
          ParsedAnswer.Kind.UNUSABLE,
          "its answer has more than the limit of " + ReviewerResult.MAX_REMARKS + " findings");
    } else if (!saidAnything) {
      refuse(
          ParsedAnswer.Kind.UNUSABLE,
          reasoned ? "its answer is only reasoning" : "its answer is blank");
    } else if (remarks.isEmpty() && (broken || !clean)) {
      refuse(
          ParsedAnswer.Kind.PROSE,
          broken
              ? "none of its rows could be read"
              : "its answer has no findings in the format, and does not say NO_FINDINGS");
    }
    return new ParsedAnswer(
        refusal == null ? ParsedAnswer.Kind.READABLE : refusal.kind(),
        refusal == null ? "" : refusal.reason(),
        List.copyOf(remarks),
        List.copyOf(unread),
        Optional.ofNullable(filesRead).map(List::copyOf));
  }

  private int lineEnd(int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }

  /** Reads what begins here, and returns where to go on. */
  private int take(int from, int end) {
    Matcher prefix = LINE_PREFIX.matcher(text).region(from, end);
    int start = prefix.lookingAt() ? prefix.end() : from;
    Matcher reasoning = REASONING.matcher(text).region(start, end);
    if (reasoning.lookingAt()) {
      reasoned = true;
      prose.add(text.substring(start, reasoning.start(1) - 1));
      Matcher close = Pattern.compile("</" + reasoning.group(1) + ">", FLAGS).matcher(text);
      if (close.find(reasoning.end())) {
        return close.end();
      }
      if (saidAnything) {
        refuse(ParsedAnswer.Kind.PROSE, "it is cut off in its reasoning");
      }
      Optional.of(UnreadPassage.prose(text.substring(reasoning.end()), true))
          .filter(UnreadPassage::isLikeAFinding)
          .ifPresent(this::addUnread);
      return text.length();
    }
    Matcher ends = REASONING_ENDS.matcher(text).region(start, end);
    if (ends.lookingAt()) {
      // A stray tag must not hide a finding, so only the all-clear is taken back.
      clean = false;
      cleanIfLast = -1;
      prose.endReasoning();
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

  /** Reads a line, whose prefix ends at {@code start}. */
  private int takeLine(int from, int start, int end) {
    String line = FindingFields.strip(text.substring(start, end));
    if (line.isEmpty()) {
      inFileList &= filesRead != null && filesRead.isEmpty();
      prose.add("");
      return end + 1;
    }
    saidAnything = true;
    items += line.startsWith("```") || line.startsWith("~~~") ? 0 : 1;
    boolean wasInFileList = inFileList;
    inFileList = false;
    String prefix = text.substring(from, start);
    if (isMarker(line, prefix.contains(">") || prefix.contains("+"))) {
      return end + 1;
    }
    Optional<Remark> row =
        line.startsWith("{") || line.startsWith("[{") ? Optional.empty() : rows.read(line);
    if (row.isPresent()) {
      remarks.add(row.get());
      RowReader.extraWords(line, row.get()).ifPresent(this::addUnread);
      prose.addGap(true);
      return end + 1;
    }
    int json = jsonStart(start, end);
    if (json >= 0) {
      int reached = takeJson(from, json, end);
      while (reached < end && (json = jsonStart(reached, end)) >= 0) {
        reached = takeJson(reached, json, end);
      }
      return reached;
    }
    if (RowReader.isCount(line)) {
      RowReader.counted(line).ifPresent(severity -> counted.put(severity, line));
    } else if (line.indexOf('|') >= 0 && RowReader.isTableFrame(line, lineAfter(end))) {
      prose.add("");
    } else if (RowReader.isBroken(line)
        || (end + 1 >= text.length() && START_OF_A_ROW.matcher(line).matches())) {
      return takeBrokenRow(line, end);
    } else if (wasInFileList && filesRead != null && isPath(line, start > from)) {
      inFileList = true;
      filesRead.add(FindingFields.bare(line));
    } else {
      prose.add(text.substring(from, end));
    }
    return end + 1;
  }

  private static boolean isPath(String line, boolean listed) {
    return !ProseLocations.isNamedIn(line) && line.split(" ", 4).length < (listed ? 4 : 2);
  }

  /** Empty if this is not the end of a line, or is that of the last. */
  private String lineAfter(int end) {
    return text.startsWith("\n", end)
        ? FindingFields.strip(text.substring(end + 1, lineEnd(end + 1)))
        : "";
  }

  /** It may be whole with the lines after it. */
  private int takeBrokenRow(String line, int end) {
    prose.addGap(true);
    String joined = line;
    int reached = end;
    for (int n = 1; n < MAX_WRAPS; n++) {
      String next = lineAfter(reached);
      if (next.isEmpty()
          || next.startsWith("|")
          || RowReader.isBroken(next)
          || ProseLocations.isNamedIn(next)
          || SeverityLabels.highest(next).isPresent()) {
        break;
      }
      joined = joined + " " + next;
      reached = lineEnd(reached + 1);
      Optional<Remark> row = rows.read(joined);
      if (row.isPresent()) {
        remarks.add(row.get());
        RowReader.extraWords(joined, row.get()).ifPresent(this::addUnread);
        return reached + 1;
      }
    }
    addUnread(UnreadPassage.broken(line));
    return end + 1;
  }

  /** Where JSON begins on the line between these places; negative if it does not. */
  private int jsonStart(int from, int to) {
    if (JSON_FIRST.matcher(text).region(from, text.length()).lookingAt()) {
      return from;
    }
    for (int at = from; at < to && chars[at] != '|'; at++) {
      if (chars[at] == '[' && JSON_LATER.matcher(text).region(at, text.length()).lookingAt()) {
        return at;
      }
    }
    return -1;
  }

  private int takeJson(int from, int start, int end) {
    EmbeddedJson json = EmbeddedJson.read(chars, start);
    if (json.value().isEmpty()) {
      int reached = json.end() <= end ? end : lineEnd(json.end());
      boolean cutOff = json.end() >= text.length();
      if (cutOff || FINDING_KEY.matcher(text).region(start, reached).find()) {
        addUnread(UnreadPassage.broken(text.substring(from, reached)));
        refuse(ParsedAnswer.Kind.PROSE, cutOff ? "its JSON is cut off" : "its JSON is malformed");
      } else {
        prose.add(text.substring(from, reached));
      }
      return reached + 1;
    }
    Optional<JsonAnswer> answer = JsonAnswer.of(json);
    prose.add(text.substring(from, answer.isPresent() ? start : json.end()));
    answer.ifPresent(this::take);
    return json.end();
  }

  private void take(JsonAnswer json) {
    remarks.addAll(json.remarks());
    json.unread().forEach(this::addUnread);
    prose.addGap(!json.clean());
    clean |= json.clean() && items == 1;
    cleanIfLast = json.clean() ? items : cleanIfLast;
    if (json.unfinished()) {
      refuse(ParsedAnswer.Kind.GAVE_UP, "it is the report of an incomplete review");
    }
  }

  private boolean isMarker(String line, boolean quoted) {
    if (line.startsWith(FindingFields.DISMISSED)) {
      return true;
    }
    Matcher gaveUp = GAVE_UP.matcher(line);
    Matcher files = FILES_READ.matcher(line);
    if (CLEAN.matcher(line).matches() || RowReader.isAllClear(line)) {
      clean |= !quoted;
      cleanIfLast = items;
      prose.addGap(false);
      return true;
    }
    if (gaveUp.matches()) {
      String why = Excerpts.line(Objects.toString(gaveUp.group(1), ""), 300);
      refuse(
          ParsedAnswer.Kind.GAVE_UP,
          "it says that its review is incomplete" + (why.isEmpty() ? "" : ": " + why));
    } else if (files.matches()) {
      String list = Objects.toString(files.group(1), "");
      filesRead = filesRead == null ? new ArrayList<>() : filesRead;
      inFileList = list.isEmpty();
      if (!inFileList) {
        // Whole as well, since a path may hold a comma.
        filesRead.add(FindingFields.bare(list));
        filesRead.addAll(Stream.of(list.split(",", -1)).map(FindingFields::bare).toList());
        if (ProseLocations.first(line).isEmpty()
            && Stream.of(list.split(",", -1))
                .map(FindingFields::bare)
                .anyMatch(NO_PATH.asPredicate())) {
          addUnread(UnreadPassage.prose(line, false));
        }
      }
    } else {
      return false;
    }
    // A reason or a list may have an objection tucked into it.
    Optional.of(UnreadPassage.prose(line, false))
        .filter(passage -> passage.kind() == UnreadPassage.Kind.OBJECTION)
        .filter(passage -> gaveUp.matches() || ProseLocations.first(line).isPresent())
        .ifPresent(this::addUnread);
    prose.add("");
    return true;
  }

  private void addUnread(UnreadPassage passage) {
    if (unread.size() < ParsedAnswer.MAX_UNREAD - 1) {
      unread.add(passage);
    } else if (unread.size() < ParsedAnswer.MAX_UNREAD) {
      unread.add(
          new UnreadPassage(
              "and perhaps more, from: " + passage.text(), UnreadPassage.Kind.OBJECTION));
    }
  }

  /** The first reason holds, unless asking again would not help with a later one. */
  private void refuse(ParsedAnswer.Kind kind, String reason) {
    if (refusal == null
        || (refusal.kind() == ParsedAnswer.Kind.PROSE && kind != ParsedAnswer.Kind.PROSE)) {
      refusal = new Refusal(kind, reason);
    }
  }
}
