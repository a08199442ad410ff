package dev.muster.examples.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The peer: the cosine of TF-IDF vectors of words, with identifiers split, joined by average
 * linkage, with one finding of each reviewer in a group. It shares no code with the aggregator.
 */
final class DedupeTfIdf {
  private static final Pattern WORD = Pattern.compile("[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\\d+");

  private DedupeTfIdf() {}

  static int[] groups(DedupeData.Panel panel, double threshold) {
    List<DedupeData.Item> items = panel.items();
    double[][] sums = cosines(items);
    int[] groups = IntStream.range(0, items.size()).toArray();
    List<Set<String>> reviewers =
        items.stream().<Set<String>>map(item -> new HashSet<>(Set.of(item.reviewer()))).toList();
    while (true) {
      double best = threshold;
      int into = -1;
      int from = -1;
      for (int a = 0; a < groups.length; a++) {
        for (int b = a + 1; groups[a] == a && b < groups.length; b++) {
          double average = sums[a][b] / (reviewers.get(a).size() * reviewers.get(b).size());
          if (groups[b] == b
              && average > best
              && Collections.disjoint(reviewers.get(a), reviewers.get(b))) {
            best = average;
            into = a;
            from = b;
          }
        }
      }
      if (into < 0) {
        return groups;
      }
      reviewers.get(into).addAll(reviewers.get(from));
      for (int other = 0; other < groups.length; other++) {
        sums[into][other] += sums[from][other];
        sums[other][into] = sums[into][other];
        groups[other] = groups[other] == from ? into : groups[other];
      }
    }
  }

  private static double[][] cosines(List<DedupeData.Item> items) {
    List<Map<String, Double>> vectors = new ArrayList<>();
    Map<String, Integer> holders = new HashMap<>();
    for (DedupeData.Item item : items) {
      Map<String, Double> counts = new HashMap<>();
      WORD.matcher(item.text())
          .results()
          .forEach(word -> counts.merge(word.group().toLowerCase(Locale.ROOT), 1.0, Double::sum));
      counts.keySet().forEach(word -> holders.merge(word, 1, Integer::sum));
      vectors.add(counts);
    }
    for (Map<String, Double> vector : vectors) {
      vector.replaceAll(
          (word, count) ->
              (1 + Math.log(count))
                  * (1 + Math.log((1.0 + items.size()) / (1 + holders.getOrDefault(word, 0)))));
      double length = Math.sqrt(dot(vector, vector));
      vector.replaceAll((word, weight) -> weight / length);
    }
    return vectors.stream()
        .map(a -> vectors.stream().mapToDouble(b -> dot(a, b)).toArray())
        .toArray(double[][]::new);
  }

  private static double dot(Map<String, Double> a, Map<String, Double> b) {
    return a.entrySet().stream()
        .mapToDouble(entry -> entry.getValue() * b.getOrDefault(entry.getKey(), 0.0))
        .sum();
  }
}
