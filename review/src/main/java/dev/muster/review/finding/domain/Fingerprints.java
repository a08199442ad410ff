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
    StringBuilder place = new StringBuilder(file).append('\0');
    code.chars().filter(c -> !Character.isWhitespace(c)).forEach(c -> place.append((char) c));
    // A number in the text is often a line's.
    String words =
        String.join(
            " ",
            Words.of(problem).stream().filter(word -> !Character.isDigit(word.charAt(0))).toList());
    String first = hash(place.toString());
    int occurrence = seen.merge(first + words, 1, Integer::sum);
    return first + hash(words + "\0" + occurrence);
  }

  /** FNV-1a of 64 bits, over UTF-16 units. */
  private static String hash(String text) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return HexFormat.of().toHexDigits(hash);
  }
}
