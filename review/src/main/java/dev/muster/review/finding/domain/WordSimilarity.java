package dev.muster.review.finding.domain;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * TF-IDF over the texts of one review, so that the names which all of its findings use count for
 * little. Each word is two terms, itself and its first five letters, which gives "validates" and
 * "validation" half a match with no stemmer. A word that only one text has can match nothing, and
 * would drown a wordy reviewer's finding, so it counts for less.
 */
record WordSimilarity(double threshold, double loneWeight) implements Similarity {
  static final double THRESHOLD = 0.31;

  WordSimilarity {
    if (!(threshold > 0 && threshold <= 1 && loneWeight > 0 && loneWeight <= 1)) {
      throw new IllegalArgumentException(
          "the threshold is "
              + threshold
              + " and the lone weight "
              + loneWeight
              + "; each must be above 0 and at most 1");
    }
  }

  @Override
  public Scores among(List<String> texts) {
    Map<String, Integer> ids = new HashMap<>();
    int[][] terms = texts.stream().map(text -> terms(text, ids)).toArray(int[][]::new);
    int[] holders = new int[ids.size()];
    Stream.of(terms).flatMapToInt(IntStream::of).forEach(term -> holders[term]++);
    double[] squares =
        IntStream.of(holders).mapToDouble(count -> square(count, texts.size())).toArray();
    double[] lengths =
        Stream.of(terms)
            .mapToDouble(
                own -> Math.sqrt(IntStream.of(own).mapToDouble(term -> squares[term]).sum()))
            .toArray();
    return new Cosines(terms, squares, lengths);
  }

  private double square(int holders, int texts) {
    double weight =
        (StrictMath.log((1.0 + texts) / (1 + holders)) + 1) * (holders == 1 ? loneWeight : 1);
    return weight * weight;
  }

  private static int[] terms(String text, Map<String, Integer> ids) {
    List<String> words = WordSplitter.of(text);
    return (words.isEmpty() ? List.of(text) : words)
        .stream()
            .flatMap(word -> Stream.of(word, WordSplitter.stem(word) + "*"))
            .mapToInt(term -> ids.computeIfAbsent(term, unseen -> ids.size()))
            .sorted()
            .distinct()
            .toArray();
  }

  /** One text is compared with many in a row, so its terms are marked once and then looked up. */
  private static final class Cosines implements Scores {
    private final int[][] terms;
    private final double[] squares;
    private final double[] lengths;
    private final byte[] inFirst;
    private int[] firstTerms = new int[0];

    Cosines(int[][] terms, double[] squares, double[] lengths) {
      this.terms = terms;
      this.squares = squares;
      this.lengths = lengths;
      inFirst = new byte[squares.length];
    }

    @Override
    public double between(int first, int second) {
      if (firstTerms != terms[first]) {
        IntStream.of(firstTerms).forEach(term -> inFirst[term] = 0);
        firstTerms = terms[first];
        IntStream.of(firstTerms).forEach(term -> inFirst[term] = 1);
      }
      double sum = 0;
      int shared = 0;
      for (int term : terms[second]) {
        sum += inFirst[term] * squares[term];
        shared += inFirst[term];
      }
      // In two short texts one shared word, often a variable's name, would be enough to merge them.
      boolean oneWord = shared <= 2 && shared < Math.max(firstTerms.length, terms[second].length);
      return (oneWord ? sum / 3 : sum) / (lengths[first] * lengths[second]);
    }
  }
}
