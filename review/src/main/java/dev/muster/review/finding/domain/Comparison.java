package dev.muster.review.finding.domain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A review's findings beside an earlier one's.
 *
 * @param findings in their order, with those that stand marked
 * @param gone the earlier ones that were not reported again
 */
record Comparison(List<Finding> findings, List<Finding.Known> gone) {
  /** Pairs them by fingerprint, and the rest by what they say: a model seldom repeats its words. */
  static Comparison of(List<FindingValue> now, List<Finding.Known> earlier, Similarity similarity) {
    Map<String, Finding.Known> left = new TreeMap<>();
    earlier.forEach(known -> left.putIfAbsent(known.fingerprint(), known));
    Map<String, String> inherited = new HashMap<>();
    List<Entry> unpaired = new ArrayList<>();
    for (FindingValue finding : now) {
      if (left.remove(finding.fingerprint()) != null) {
        inherited.put(finding.fingerprint(), finding.fingerprint());
      } else {
        unpaired.add(new Entry(finding.known(), false));
      }
    }
    if (!left.isEmpty() && !unpaired.isEmpty()) {
      left.values().forEach(known -> unpaired.add(new Entry(known, true)));
      unpaired.sort(Comparator.comparing(entry -> entry.known().file()));
      for (List<Integer> pair :
          Grouping.of(unpaired.stream().map(Entry::claim).toList(), similarity)) {
        if (pair.size() == 2) {
          List<String> nowAndThen =
              pair.stream()
                  .map(unpaired::get)
                  .sorted(Comparator.comparing(Entry::earlier))
                  .map(entry -> entry.known().fingerprint())
                  .toList();
          inherited.put(nowAndThen.get(0), nowAndThen.get(1));
          left.remove(nowAndThen.get(1));
        }
      }
    }
    return new Comparison(
        now.stream()
            .<Finding>map(
                finding ->
                    finding.identified(
                        inherited.getOrDefault(finding.fingerprint(), finding.fingerprint()),
                        inherited.containsKey(finding.fingerprint())))
            .toList(),
        left.values().stream()
            .sorted(
                Comparator.comparing(Finding.Known::severity)
                    .reversed()
                    .thenComparing(Finding.Known::file))
            .toList());
  }

  private record Entry(Finding.Known known, boolean earlier) {
    Grouping.Claim claim() {
      return new Grouping.Claim(
          earlier ? "then" : "now", new Location(known.file(), 0, 0), known.problem());
    }
  }
}
