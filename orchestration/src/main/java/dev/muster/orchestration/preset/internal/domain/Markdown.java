package dev.muster.orchestration.preset.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * As much of Markdown as team files use. Every pattern here is bounded or possessive, so that the
 * time taken grows only with the length of the text.
 */
final class Markdown {
  private static final Pattern HEADING = Pattern.compile("\\h{0,8}+(#{1,6}+)(?!\\d)\\h*+(\\S.*)");
  private static final Pattern CLOSING_HASHES = Pattern.compile(" #{1,6}$");
  private static final Pattern UNDERLINE = Pattern.compile("\\h*+(={3,}+|-{3,}+)\\h*+");
  private static final Pattern PIPE = Pattern.compile("(?<!\\\\)\\|");
  private static final Pattern LINK =
      Pattern.compile("\\[([^\\[\\]]{0,500}+)]\\(([^()]{0,1000}+)\\)");
  private static final Pattern MARKS =
      Pattern.compile(
          "(?<!\\\\)(?:[*`]|~~|(?<![\\p{L}\\p{N}])_{1,3}+|_{1,3}+(?![\\p{L}\\p{N}]))|</?(?i:b|i|em|strong|code)>");
  private static final Pattern SPACE = Pattern.compile("(?i)(?:\\h|<br ?/?>|&nbsp;)++");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(\\p{Punct})|&#(\\d{1,7});|&amp;");
  private static final Pattern EMOJI =
      Pattern.compile(
          "[\\p{So}\\x{1F000}-\\x{1FAFF}\\uFE0E\\uFE0F\\u200B\\u200D\\u20E3\\u2139]|(?<!\\S):[a-z_]{2,40}+:(?!\\S)");
  private static final Pattern SETTING =
      Pattern.compile("[\\h>*+_`-]*+([A-Za-z][A-Za-z ]{0,30}+)[*_`]*+\\h*+:(.*)");

  private Markdown() {}

  record Heading(int level, String text) {}

  /** The lines that a reader sees as prose: no comments or fenced code, and headings with #. */
  static List<String> prose(String text) {
    List<String> lines = new ArrayList<>();
    String fence = "";
    boolean header = text.startsWith("---");
    for (String line : uncommented(text).lines().map(String::strip).toList()) {
      int last = lines.size() - 1;
      if (!fence.isEmpty()) {
        fence = line.startsWith(fence) ? "" : fence;
      } else if (line.startsWith("~~~") || (line.startsWith("```") && line.lastIndexOf('`') < 6)) {
        fence = line.substring(0, 3);
      } else if (last >= 0 && UNDERLINE.matcher(line).matches()) {
        if (!header && isParagraph(lines.get(last))) {
          lines.set(last, (line.startsWith("=") ? "# " : "## ") + lines.get(last));
        }
        header = false;
        lines.add("");
      } else {
        lines.add(line);
      }
    }
    return lines;
  }

  private static boolean isParagraph(String line) {
    return !line.isEmpty()
        && Character.isLetterOrDigit(line.charAt(0))
        && !line.contains("|")
        && !line.contains(":");
  }

  private static String uncommented(String text) {
    StringBuilder kept = new StringBuilder();
    int from = 0;
    while (true) {
      int open = text.indexOf("<!--", from);
      int close = open < 0 ? -1 : text.indexOf("-->", open);
      if (close < 0) {
        return kept.append(text, from, text.length()).toString();
      }
      kept.append(text, from, open);
      from = close + 3;
    }
  }

  static Optional<Heading> heading(String line) {
    Matcher heading = HEADING.matcher(line);
    return heading.matches()
        ? Optional.of(
            new Heading(
                heading.group(1).length(),
                plain(CLOSING_HASHES.matcher(heading.group(2)).replaceFirst(""))))
        : Optional.empty();
  }

  /** The value of a line such as {@code - **Mode:** reflect}, if it sets this key. */
  static Optional<String> setting(String line, String key) {
    Matcher setting = SETTING.matcher(line);
    return setting.matches() && TeamNames.letters(setting.group(1)).equals(key)
        ? Optional.of(label(setting.group(2)))
        : Optional.empty();
  }

  /** A table row's cells as they are written, with or without outer pipes; none for other lines. */
  static List<String> cells(String line) {
    List<String> cells = Stream.of(PIPE.split(line, -1)).map(String::strip).toList();
    if (cells.size() == 1) {
      return List.of();
    }
    int from = line.startsWith("|") ? 1 : 0;
    int to = cells.get(cells.size() - 1).isEmpty() ? cells.size() - 1 : cells.size();
    return cells.subList(from, to);
  }

  /** Whether this is the row of dashes under a table's header. */
  static boolean isRule(String line) {
    return line.contains("|")
        && line.contains("--")
        && line.chars().allMatch(c -> "|-: \t".indexOf(c) >= 0);
  }

  /** Where the first link in the text leads. */
  static Optional<String> target(String text) {
    Matcher link = LINK.matcher(text);
    return link.find() ? Optional.of(link.group(2).strip()) : Optional.empty();
  }

  /** The text without its formatting. */
  static String plain(String text) {
    String unmarked = MARKS.matcher(LINK.matcher(text).replaceAll("$1")).replaceAll("");
    return ESCAPE
        .matcher(SPACE.matcher(unmarked).replaceAll(" ").strip())
        .replaceAll(found -> Matcher.quoteReplacement(unescaped(found)));
  }

  /** The text without its formatting or emoji. A dash stands for nothing. */
  static String label(String text) {
    String bare = EMOJI.matcher(text).replaceAll("");
    return bare.chars().allMatch(c -> "-–— ".indexOf(c) >= 0) ? "" : plain(bare);
  }

  private static String unescaped(MatchResult escape) {
    if (escape.group(2) == null) {
      return escape.group(1) == null ? "&" : escape.group(1);
    }
    int code = Integer.parseInt(escape.group(2));
    return Character.isValidCodePoint(code) ? Character.toString(code) : escape.group();
  }

  /** Text for a cell or a heading, which {@link #label} and {@link #plain} turn back into this. */
  static String escape(String text) {
    String mild = references(text, " .,:;'\"()/+-&!?@=%");
    // A roster takes a closing "(retired)" for a status.
    return label(mild).equals(text) && !Names.key(text).endsWith("(retired)")
        ? mild
        : references(text, "");
  }

  private static String references(String text, String kept) {
    return text.codePoints()
        .mapToObj(
            c ->
                (Character.isLetterOrDigit(c) && c != 0x2139) || kept.indexOf(c) >= 0
                    ? Character.toString(c)
                    : "&#" + c + ";")
        .collect(joining());
  }
}
