package dev.muster.review.finding.domain;

import java.util.List;

/**
 * Tells how alike findings' problems are worded: the port for a host's embeddings. The aggregator
 * weighs that with their places and fixes. The test kit's {@code SimilarityContract} checks an
 * implementation.
 *
 * <p>It may block, and must be safe to call from several threads. The same texts must get the same
 * scores, or the same answers will not give the same report. If it throws, the aggregator goes by
 * {@link #words()} and says so.
 */
public interface Similarity {
  /** The built-in one, which needs no model: the cosine of TF-IDF vectors of words and prefixes. */
  static Similarity words() {
    return words(WordSimilarity.THRESHOLD, 0.7);
  }

  /**
   * The built-in one with other settings.
   *
   * @param threshold above 0 and at most 1
   * @param loneWeight what a word counts for if only one text has it: above 0 and at most 1
   */
  static Similarity words(double threshold, double loneWeight) {
    return new WordSimilarity(threshold, loneWeight);
  }

  /** Prepares to compare these texts, which may be none. It is the place to embed them at once. */
  Scores among(List<String> texts);

  /** The least score at which two texts say the same thing: above 0 and at most 1. */
  double threshold();

  /** The scores of one list of texts. Used by one thread, and up to 5,000 times for each text. */
  interface Scores {
    /**
     * A cosine or the like, the same either way round: 1 for equal texts, and 0 or less for
     * unrelated ones. The arguments are places in the list.
     */
    double between(int first, int second);
  }
}
