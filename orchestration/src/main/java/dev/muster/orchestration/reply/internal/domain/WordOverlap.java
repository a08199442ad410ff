package dev.muster.orchestration.reply.internal.domain;

import dev.muster.core.text.internal.Names;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How alike two texts are. */
public final class WordOverlap {
  private static final String UNSPACED =
      "\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}\\p{IsLao}\\p{IsKhmer}\\p{IsMyanmar}\\p{IsTibetan}";
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\p{IsHan}|(["
              + UNSPACED
              + "]++)|[\\p{L}\\p{M}\\p{N}&&[^\\p{IsHan}"
              + UNSPACED
              + "]]++");

  private WordOverlap() {}

  /**
   * Shared tokens over all tokens, from 0 to 1. A token is a word; where a script has no spaces, an
   * ideograph or a pair of neighbouring letters.
   */
  public static double jaccard(String a, String b) {
    Set<String> left = tokens(a);
    Set<String> right = tokens(b);
    long shared = left.stream().filter(right::contains).count();
    long all = left.size() + right.size() - shared;
    return all == 0 ? 1 : (double) shared / all;
  }

  private static Set<String> tokens(String text) {
    Set<String> tokens = new HashSet<>();
    Matcher token = TOKEN.matcher(Names.key(text));
    while (token.find()) {
      String letters = token.group(1);
      if (letters == null || letters.length() == 1) {
        tokens.add(token.group());
      } else {
        IntStream.range(1, letters.length())
            .forEach(i -> tokens.add(letters.substring(i - 1, i + 1)));
      }
    }
    return tokens;
  }
}
