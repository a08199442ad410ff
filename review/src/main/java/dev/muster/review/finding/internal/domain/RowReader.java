package dev.muster.review.finding.internal.domain;

import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the pipe-separated rows of one answer, those of Markdown tables too. A Markdown parser
 * would drop the cells that a pipe in the text pushes past the last column.
 *
 * <p>Code is full of pipes, and models seldom escape them. Two side by side are text wherever the
 * row has enough fields without them. A single one too many is taken as part of the problem, once
 * the category has been found by what may follow it.
 */
final class RowReader {
  private static final List<String> COLUMNS =
      List.of("severity", "file", "problem", "fix", "category", "minutes", "evidence", "reviewer");
  private static final int REQUIRED = 5;
  private static final Pattern NUMBER = Pattern.compile("\\h*+#?\\d{1,5}\\.?\\h*+");
  private static final Pattern RULE = Pattern.compile("(?=.*\\|)[-:|+=\\h]++");
  private static final Pattern CATEGORY = Pattern.compile("[\\p{L}\\d\\h_/&,`*-]{0,40}");
  private static final Pattern NO_SEVERITY = Pattern.compile("(?i)none|n/a|-|no_findings");

  /** A line of a table that counts the findings. */
  private static final Pattern COUNT =
      Pattern.compile("\\|([^|]{1,30})\\|\\W{0,4}(\\d{1,5})\\W{0,4}\\|");

  /** A severity and a place, with which another finding begins. */
  private static final Pattern ANOTHER =
      Pattern.compile(
          "\\b((?i:critical|blocker|high|major|medium|p[0-2]))\\W{1,6}"
              + ProseLocations.FILE
              + ":\\d");

  private static final Pattern SECOND_CLAUSE = Pattern.compile("[.!;:]\\h++\\S|[。；：].");

  /** The columns that a header named, if they are not the usual ones. */
  private List<String> columns = List.of();

  /** The line's remark, if it is a whole row. A header is remembered for the rows after it. */
  Optional<Remark> read(String line) {
    if (line.indexOf('|') < 0) {
      return Optional.empty();
    }
    String row = unwrapped(line);
    List<String> cells = split(row, true);
    if (isHeader(cells)) {
      List<String> keys = cells.stream().map(FindingFields::key).toList();
      List<String> named = keys.stream().filter(key -> !key.isEmpty()).toList();
      boolean usual =
          named.size() >= REQUIRED
              && named.subList(0, REQUIRED).equals(COLUMNS.subList(0, REQUIRED));
      columns = usual ? List.of() : keys;
      return Optional.empty();
    }
    if (columns.isEmpty()) {
      return inUsualOrder(row);
    }
    List<String> fitting = cells.size() == columns.size() ? cells : split(row, false);
    return (fitting.size() == columns.size() ? remark(columns, fitting) : Optional.<Remark>empty())
        .or(() -> inUsualOrder(row));
  }

  /** What a row's line holds beside its remark: a graver finding, or prose after the category. */
  static Optional<UnreadPassage> extraWords(String line, Remark remark) {
    return ANOTHER
        .matcher(line)
        .results()
        .filter(
            label ->
                FindingFields.severity(label.group(1))
                    .filter(named -> !remark.severity().isAtLeast(named))
                    .isPresent())
        .findFirst()
        .map(label -> line.substring(label.start()))
        .or(
            () ->
                Optional.of(remark.category())
                    .filter(SECOND_CLAUSE.asPredicate())
                    .filter(
                        words -> !OrdinaryProse.isOrdinary(words, Optional.of(remark.severity()))))
        .map(words -> UnreadPassage.prose(words, false));
  }

  /** Whether a line only shapes a table, given the line after it. */
  static boolean isTableFrame(String line, String next) {
    if (line.indexOf('|') < 0) {
      return false;
    }
    List<String> cells = split(unwrapped(line), true);
    return RULE.matcher(line).matches()
        || isHeader(cells)
        || ((RULE.matcher(next).matches() || isCount(next))
            && cells.stream()
                .allMatch(cell -> cell.length() < 25 && FindingFields.severity(cell).isEmpty())
            && !ProseLocations.isNamedIn(line));
  }

  /** Whether a line is of a table that counts the findings. */
  static boolean isCount(String line) {
    Matcher count = COUNT.matcher(line);
    return count.matches()
        && (FindingFields.severity(count.group(1)).isPresent()
            || FindingFields.key(count.group(1)).equals("total")
            || Integer.parseInt(count.group(2)) == 0);
  }

  /** The severity of which such a line counts any. */
  static Optional<Severity> counted(String line) {
    Matcher count = COUNT.matcher(line);
    return count.matches() && Integer.parseInt(count.group(2)) > 0
        ? FindingFields.severity(count.group(1))
        : Optional.empty();
  }

  /** Whether it fills in the form to say that there is nothing: {@code NONE|N/A|No issues|…}. */
  static boolean isAllClear(String line) {
    List<String> cells = split(unwrapped(line), false).stream().map(FindingFields::bare).toList();
    return cells.size() >= 3
        && NO_SEVERITY.matcher(cells.get(0)).matches()
        && FindingFields.location(cells.get(1)).file().isEmpty()
        && cells.stream().anyMatch(cell -> !OrdinaryProse.withoutAllClears(cell).equals(cell))
        && cells.stream()
            .allMatch(
                cell ->
                    cell.matches("[\\w/-]*+") || OrdinaryProse.isOrdinary(cell, Optional.empty()));
  }

  /** Whether a line that is no whole row was meant as one. */
  static boolean isBroken(String line) {
    if (line.indexOf('|') < 0) {
      return false;
    }
    List<String> cells = split(unwrapped(line), true);
    return cells.size() > 1
        && (cells.stream().limit(2).anyMatch(cell -> FindingFields.severity(cell).isPresent())
            || FindingFields.location(cells.get(1)).line() > 0
            || (cells.size() >= REQUIRED && FindingFields.strip(cells.get(0)).indexOf(' ') < 0));
  }

  private static boolean isHeader(List<String> cells) {
    List<String> keys =
        cells.stream().filter(cell -> cell.length() < 40).map(FindingFields::key).toList();
    return keys.stream().anyMatch(FindingFields.RATINGS::contains)
        && (keys.contains("problem") || keys.contains("title"))
        && FindingFields.severity(cells.get(0)).isEmpty();
  }

  private static Optional<Remark> inUsualOrder(String row) {
    String[] head = row.split("\\|", 2);
    String[] parts =
        (head.length == 2 && NUMBER.matcher(head[0]).matches() ? head[1] : row).split("\\|", 3);
    if (parts.length < 3) {
      return Optional.empty();
    }
    return fieldsFromProblem(parts[2])
        .flatMap(
            rest ->
                remark(
                    COLUMNS, Stream.concat(Stream.of(parts[0], parts[1]), rest.stream()).toList()));
  }

  /** The fields from the problem on. */
  private static Optional<List<String>> fieldsFromProblem(String text) {
    List<String> cells = split(text, true);
    int pair = cells.get(0).lastIndexOf("||");
    boolean noFix =
        pair > 0
            && text.startsWith(cells.get(0))
            && (cells.size() == 1 || FindingFields.minutes(cells.get(1)).isPresent())
            && isWord(cells.get(0).substring(pair + 2));
    if (noFix) {
      String first = cells.remove(0);
      cells.addAll(0, List.of(first.substring(0, pair), "", first.substring(pair + 2)));
    }
    for (int at = 2; at < cells.size(); at++) {
      // No category holds a pipe, so there a pair does stand around an empty field.
      String[] category = cells.get(at).split("\\|", 3);
      List<String> after = new ArrayList<>(List.of(category));
      after.addAll(cells.subList(at + 1, Math.min(cells.size(), at + 4)));
      boolean fits =
          after.size() == 1
              || after.get(1).isBlank()
              || FindingFields.minutes(after.get(1)).isPresent();
      if (fits && CATEGORY.matcher(FindingFields.strip(category[0])).matches()) {
        after.addAll(0, List.of(String.join("|", cells.subList(0, at - 1)), cells.get(at - 1)));
        return Optional.of(after);
      }
    }
    if (cells.size() == 2 && cells.get(1).endsWith("||")) {
      return Optional.of(
          List.of(cells.get(0), cells.get(1).substring(0, cells.get(1).length() - 2)));
    }
    return cells.size() < 3 ? Optional.empty() : Optional.of(cells);
  }

  private static boolean isWord(String text) {
    return text.indexOf(' ') < 0 && CATEGORY.matcher(text).matches();
  }

  private static Optional<Remark> remark(List<String> keys, List<String> cells) {
    Map<String, String> fields = new HashMap<>();
    for (int i = 0; i < Math.min(keys.size(), cells.size()); i++) {
      FindingFields.put(fields, keys.get(i), FindingFields.strip(cells.get(i)));
    }
    return FindingFields.RATINGS.stream().anyMatch(fields::containsKey)
        ? FindingFields.remark(fields)
        : Optional.empty();
  }

  /** Less a table's outer pipes, or code marks around the whole row. */
  private static String unwrapped(String line) {
    if (line.startsWith("|")) {
      return line.substring(
          1, line.length() > 1 && line.endsWith("|") ? line.length() - 1 : line.length());
    }
    boolean code =
        line.startsWith("`") && line.endsWith("`") && line.indexOf('`', 1) > line.indexOf('|');
    return code ? line.substring(1, line.length() - 1) : line;
  }

  private static List<String> split(String text, boolean pairsAreText) {
    List<String> cells = new ArrayList<>();
    StringBuilder cell = new StringBuilder();
    for (int at = 0; at < text.length(); ) {
      if (text.startsWith("\\|", at)) {
        cell.append('|');
        at += 2;
      } else if (pairsAreText && text.startsWith("||", at)) {
        cell.append("||");
        at += 2;
      } else if (text.charAt(at) == '|') {
        cells.add(cell.toString());
        cell.setLength(0);
        at++;
      } else {
        cell.append(text.charAt(at++));
      }
    }
    cells.add(cell.toString());
    return cells;
  }
}
