package dev.muster.review.finding.domain;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/**
 * Gives each finding of a report its own fingerprint. The first half stands for the place alone,
 * and the second for the wording. They are stored by others, so the recipe must not change.
 */
final class Fingerprints {
  private final Map<String, Integer> seen = new HashMap<>();

  /** Call it in order of location, so that twins are told apart by which comes first. */
  String next(String file, String code, String problem) {
    String words = words(problem);
    String first = HexFormat.of().toHexDigits(place(file, code));
    int occurrence = seen.merge(first + words, 1, Integer::sum);
    return first + HexFormat.of().toHexDigits(hash(words + "\0" + occurrence));
  }

  /** Another for the same place, for a finding whose own belongs to an earlier twin. */
  static String after(String taken) {
    return taken.substring(0, 16) + HexFormat.of().toHexDigits(hash(taken));
  }

  static long place(String file, String code) {
    StringBuilder place = new StringBuilder(file).append('\0');
    code.chars().filter(c -> !Character.isWhitespace(c)).forEach(c -> place.append((char) c));
    return hash(place.toString());
  }

  /** With no numbers, since one in the text is often a line's. */
  static String words(String problem) {
    return String.join(
        " ",
        WordSplitter.of(problem).stream()
            .filter(word -> !Character.isDigit(word.charAt(0)))
            .toList());
  }

  /** FNV-1a of 64 bits, over UTF-16 units. */
  private static long hash(String text) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }
}
