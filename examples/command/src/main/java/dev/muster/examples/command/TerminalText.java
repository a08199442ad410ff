package dev.muster.examples.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes others' words safe to print: nothing that comes out of here can steer a terminal. */
final class TerminalText {
  /** Controls, line separators, lone surrogates, and the marks that reorder what follows them. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private static final Pattern SPACE = Pattern.compile("[ \\t\\r\\n]+");
  private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z0-9_@%+:,./-]+");

  private TerminalText() {}

  /** The text with each unsafe character written out as JSON would escape it. */
  static String escape(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
  }

  /** The text on one line, cut after this many characters. */
  static String line(String text, int limit) {
    String flat = SPACE.matcher(text).replaceAll(" ").strip();
    boolean fits = flat.codePointCount(0, flat.length()) <= limit;
    return escape(fits ? flat : flat.substring(0, flat.offsetByCodePoints(0, limit)) + "...");
  }

  /** The text's lines, whole. */
  static List<String> lines(String text) {
    return text.lines().map(line -> escape(line.replace("\t", "    "))).toList();
  }

  /** The last few lines that are not blank, each cut to a length that can be skimmed. */
  static List<String> tail(String text, int count) {
    List<String> all = text.lines().filter(line -> !line.isBlank()).toList();
    int skipped = Math.max(0, all.size() - count);
    return Stream.concat(
            skipped > 0 ? Stream.of("...") : Stream.empty(),
            all.stream().skip(skipped).map(line -> line(line, 200)))
        .toList();
  }

  /** Such as "1 iteration" and "2 iterations". */
  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** A line that a shell reads back as exactly these words. */
  static String command(List<String> words) {
    return words.stream().map(TerminalText::quote).collect(joining(" "));
  }

  private static String quote(String word) {
    if (PLAIN_WORD.matcher(word).matches()) {
      return word;
    }
    String quoted = "'" + word.replace("'", "'\\''") + "'";
    return UNSAFE
        .matcher(quoted)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    "'$'"
                        + HexFormat.of().withPrefix("\\x").formatHex(found.group().getBytes(UTF_8))
                        + "''"));
  }
}
