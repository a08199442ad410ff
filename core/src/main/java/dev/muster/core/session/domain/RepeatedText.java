package dev.muster.core.session.domain;

import dev.muster.core.text.internal.Rope;

/**
 * Notices an agent that writes one thought or sentence over and over.
 *
 * <p>Text is examined a block at a time, for the shortest piece that it consists of, so the cost
 * does not depend on how it was cut into chunks.
 *
 * @param unexamined what has come since the last block
 * @param piece what the latest blocks consist of, as it ended the last; empty if they vary
 * @param length how many characters those blocks have
 */
record RepeatedText(Rope unexamined, String piece, long length) {
  static final RepeatedText NONE = new RepeatedText(Rope.EMPTY, "", 0);

  private static final int BLOCK = 4096;
  private static final int MIN_BLOCKS = 2;
  private static final int MIN_TIMES = 200;
  private static final int SHORTEST_SENTENCE = 6;

  /**
   * @param reasoning whether any words count. An answer may well hold data that repeats, so there
   *     only a sentence does.
   */
  RepeatedText plus(String text, boolean reasoning) {
    if (unexamined.length() + text.length() < BLOCK) {
      return new RepeatedText(unexamined.plus(text), piece, length);
    }
    String all = unexamined + text;
    String repeated = piece;
    long total = length;
    int at = 0;
    for (; at + BLOCK <= all.length(); at += BLOCK) {
      String block = all.substring(at, at + BLOCK);
      int period = period(block);
      String last = block.substring(BLOCK - period);
      boolean counts = period <= BLOCK / 2 && (reasoning ? hasLetters(last) : isSentence(last));
      boolean goesOn = repeated.length() == period && block.startsWith(repeated);
      total = !counts ? 0 : goesOn ? total + BLOCK : BLOCK;
      repeated = counts ? last : "";
    }
    return new RepeatedText(Rope.valueOf(all.substring(at)), repeated, total);
  }

  /** How often the piece has been written in a row. */
  long times() {
    return piece.isEmpty() ? 0 : length / piece.length();
  }

  boolean isLoop() {
    return length >= (long) MIN_BLOCKS * BLOCK && times() >= MIN_TIMES;
  }

  /** The shortest shift under which the text equals itself, by Knuth, Morris and Pratt's table. */
  private static int period(String text) {
    int[] border = new int[text.length()];
    for (int i = 1, matched = 0; i < text.length(); i++) {
      while (matched > 0 && text.charAt(i) != text.charAt(matched)) {
        matched = border[matched - 1];
      }
      matched += text.charAt(i) == text.charAt(matched) ? 1 : 0;
      border[i] = matched;
    }
    return text.length() - border[text.length() - 1];
  }

  private static boolean hasLetters(String text) {
    return text.chars().filter(Character::isLetter).distinct().count() > 1;
  }

  private static boolean isSentence(String text) {
    boolean ends = text.chars().anyMatch(c -> ".!?…。！？।؟".indexOf(c) >= 0);
    return hasLetters(text)
        && text.length() >= SHORTEST_SENTENCE
        && (ends || text.strip().split("\\s+", -1).length > 3);
  }
}
