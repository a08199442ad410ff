package dev.muster.review.finding.internal.domain;

import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.Severity;
import java.text.Normalizer;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The values of a finding's fields, as models write them. */
public final class FindingFields {
  /** Stands before a row of ours that no longer counts. */
  public static final String DISMISSED = "DISMISSED|";

  private static final Pattern LINES =
      Pattern.compile(
          "(?i)(?::\\h?L?|#L|,? \\(?lines? )(\\d{1,9})(?::\\d{1,9})?(?:\\h?(?:[-\u2013\u2014]|\\.\\.)\\h?L?(\\d{1,9})(?::\\d{1,9})?)?(?:,\\h?[\\d, -]{1,100})?\\)?$");
  private static final Pattern NO_LINE = Pattern.compile("(?i):(?:\\?|-|n/a)?$");
  private static final Pattern NO_FILE = Pattern.compile("(?i)-|\\?|n/a|none|null");
  private static final Pattern MINUTES =
      Pattern.compile("(?i)~?(\\d{1,6})(?:[.-]\\d{1,6})? ?(?:m|mins?|minutes?)?");
  private static final Pattern WORD =
      Pattern.compile("[^\\p{L}\\d]*+([Pp]\\d|\\p{L}++)[^\\p{L}\\d]*+");

  /** The fields that give a severity. */
  static final List<String> RATINGS = List.of("severity", "priority", "level");

  private static final Set<String> KNOWN =
      Set.of(
          "",
          "id",
          "file",
          "line",
          "endline",
          "title",
          "problem",
          "fix",
          "category",
          "minutes",
          "evidence",
          "reviewer",
          "confidence");

  private static final int LONGEST_PATH = 4096;

  private FindingFields() {}

  /** The four words, and others whose rank is not in doubt. */
  static Optional<Severity> severity(String field) {
    Matcher word = WORD.matcher(Normalizer.normalize(field, Normalizer.Form.NFKC));
    return switch (word.matches() ? word.group(1).toLowerCase(Locale.ROOT) : "") {
      case "critical", "blocker", "p0" -> Optional.of(Severity.CRITICAL);
      case "high", "major", "error", "p1" -> Optional.of(Severity.HIGH);
      case "medium", "moderate", "warning", "p2" -> Optional.of(Severity.MEDIUM);
      case "low", "minor", "nit", "info", "p3" -> Optional.of(Severity.LOW);
      default -> Optional.empty();
    };
  }

  /** Reads {@code path}, {@code path:3}, {@code path:3-5}, {@code path:3:14} or {@code path#L3}. */
  static Location location(String field) {
    String text = bare(field);
    if (text.length() > LONGEST_PATH) {
      return Location.NONE;
    }
    Matcher lines = LINES.matcher(text);
    boolean numbered = lines.find();
    String file =
        bare(numbered ? text.substring(0, lines.start()) : NO_LINE.matcher(text).replaceFirst(""));
    if (file.isEmpty() || NO_FILE.matcher(file).matches()) {
      return Location.NONE;
    }
    int first = numbered ? Integer.parseInt(lines.group(1)) : 0;
    int last = numbered && lines.group(2) != null ? Integer.parseInt(lines.group(2)) : first;
    int end = Math.max(first, last);
    return new Location(file, Math.min(end, Math.max(1, Math.min(first, last))), end);
  }

  /** A file and a line that came apart. A line that cannot be read is left out. */
  static Location location(String file, String line) {
    Location alone = location(file);
    Location joined = location(alone.file() + ":" + bare(line).replaceAll("\\.0++(?!\\d)", ""));
    return joined.line() > 0 && joined.file().equals(alone.file()) ? joined : alone;
  }

  public static OptionalInt minutes(String field) {
    Matcher number = MINUTES.matcher(strip(field));
    return number.matches()
        ? OptionalInt.of(Integer.parseInt(number.group(1)))
        : OptionalInt.empty();
  }

  /** Less the space, emphasis, code marks or quotes around it. */
  static String bare(String field) {
    return trim(field, "`*\"");
  }

  /** Less the space around it, the unbreakable kind too. */
  static String strip(String text) {
    return trim(text, "");
  }

  private static String trim(String text, String marks) {
    IntPredicate trimmed =
        c ->
            Character.isWhitespace(c)
                || Character.isSpaceChar(c)
                || c == 0x200B
                || marks.indexOf(c) >= 0;
    int start = 0;
    int end = text.length();
    while (start < end && trimmed.test(text.charAt(start))) {
      start++;
    }
    while (start < end && trimmed.test(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  /** The field that a column's heading or a JSON key names; its own letters if it is unknown. */
  static String key(String name) {
    StringBuilder letters = new StringBuilder();
    name.chars()
        .filter(Character::isLetter)
        .forEach(c -> letters.append(Character.toLowerCase((char) c)));
    return switch (letters.toString()) {
      case "fileline", "location", "path", "filepath", "absolutefilepath", "filename", "where" ->
          "file";
      case "lines", "startline", "linenumber", "linerange" -> "line";
      case "issue", "description", "finding", "details", "message", "comment", "body" -> "problem";
      case "suggestion", "suggestedfix", "recommendation", "remediation", "solution" -> "fix";
      case "estminutes" -> "minutes";
      case "confidencescore" -> "confidence";
      default -> letters.toString();
    };
  }

  /** Adds a field by its name. Of two names for one field, neither text is lost. */
  static void put(Map<String, String> fields, String name, String value) {
    String key = key(name);
    boolean place = key.equals("file") || key.equals("line");
    if (!value.isBlank()) {
      fields.merge(key, value, (first, second) -> place ? first : sentences(first, second));
    }
  }

  /** A remark from fields by their keys; empty with no problem, or a severity that is unknown. */
  static Optional<Remark> remark(Map<String, String> fields) {
    UnaryOperator<String> field = key -> fields.getOrDefault(key, "");
    String problem =
        sentences(SeverityLabels.withoutLeading(field.apply("title")), field.apply("problem"));
    if (problem.isBlank()) {
      return Optional.empty();
    }
    String lines =
        field.apply("line")
            + (field.apply("endline").isEmpty() ? "" : "-" + field.apply("endline"));
    String evidence =
        Stream.concat(
                Stream.ofNullable(fields.get("evidence")),
                unknown(fields)
                    .filter(key -> field.apply(key).indexOf(' ') > 0)
                    .map(key -> key + ": " + field.apply(key)))
            .collect(Collectors.joining("; "));
    return severity(fields)
        .map(
            severity ->
                new Remark(
                    severity,
                    location(field.apply("file"), lines),
                    problem,
                    field.apply("fix"),
                    bare(field.apply("category")),
                    minutes(field.apply("minutes")).orElse(0),
                    evidence));
  }

  /**
   * The highest that the fields give. With none it is medium, unless a field that we do not know
   * may hold one.
   */
  private static Optional<Severity> severity(Map<String, String> fields) {
    List<Optional<Severity>> given =
        RATINGS.stream()
            .filter(fields::containsKey)
            .map(key -> severity(fields.getOrDefault(key, "")))
            .toList();
    if (!given.isEmpty() && given.get(0).isEmpty()) {
      return Optional.empty();
    }
    Optional<Severity> highest =
        Stream.concat(
                given.stream(), Stream.of(SeverityLabels.inTitle(fields.getOrDefault("title", ""))))
            .flatMap(Optional::stream)
            .max(Comparator.naturalOrder());
    if (highest.isPresent()
        || fields.containsKey("title")
        || unknown(fields).findAny().isPresent()) {
      return highest;
    }
    return Stream.of(
            SeverityLabels.highest(fields.getOrDefault("problem", "")),
            SeverityLabels.alone(fields.getOrDefault("category", "")),
            Optional.of(Severity.MEDIUM))
        .flatMap(Optional::stream)
        .max(Comparator.naturalOrder());
  }

  private static Stream<String> unknown(Map<String, String> fields) {
    return fields.keySet().stream()
        .filter(key -> !KNOWN.contains(key) && !RATINGS.contains(key))
        .sorted();
  }

  private static String sentences(String first, String second) {
    if (first.isBlank() || second.isBlank()) {
      return first.isBlank() ? second : first;
    }
    return first + (first.endsWith(".") ? " " : ". ") + second;
  }
}
