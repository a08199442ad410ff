package dev.muster.review.finding.domain;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The words of a text, in lower case, with identifiers split into theirs. */
final class WordSplitter {
  /** Scripts with no spaces go by the character. */
  private static final Pattern WORD =
      Pattern.compile(
          "\\p{Lu}+(?!\\p{Ll})|\\p{Lu}?[\\p{Ll}\\p{M}]++|\\d++|[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}]|[\\p{Lo}\\p{M}]++");

  /** English grammar, and nothing of any project or language. */
  private static final Set<String> GRAMMAR =
      Set.of(
          ("a an the and or but if so as at by for from in into of on to with is are was were be been being it its this that these"
                  + " those which when while where can could may might will would should has have had do does than then there their they e g i")
              .split(" ", -1));

  /** Enough to know a finding by, and a bound on the cost of comparing two. */
  private static final int MAX_WORDS = 200;

  private static final int STEM = 5;

  private WordSplitter() {}

  /** A word's first letters, which "validates" and "validation" share with no stemmer. */
  static String stem(String word) {
    return word.substring(0, Math.min(STEM, word.length()));
  }

  static List<String> stems(String text) {
    return of(text).stream().map(WordSplitter::stem).toList();
  }

  static List<String> of(String text) {
    return WORD.matcher(text)
        .results()
        .map(word -> word.group().toLowerCase(Locale.ROOT))
        .filter(word -> !GRAMMAR.contains(word))
        .limit(MAX_WORDS)
        .toList();
  }
}
