package dev.muster.review.finding.domain;

import static java.util.stream.Collectors.toCollection;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A review's findings beside an earlier one's.
 *
 * @param findings in their order, with those that stand marked
 * @param gone the earlier ones that were not reported again
 */
record ComparedFindings(List<Finding> findings, List<Finding.Known> gone) {
  /** Pairs them by where they are and what they say: a model seldom repeats its words. */
  static ComparedFindings of(
      List<FindingValue> now,
      List<Finding.Known> earlier,
      LineTracker lines,
      Similarity similarity) {
    if (earlier.isEmpty()) {
      return new ComparedFindings(List.copyOf(now), List.of());
    }
    Map<String, Finding.Known> left = new TreeMap<>();
    earlier.forEach(known -> left.putIfAbsent(known.fingerprint(), known));
    Set<String> earlierOnes = Set.copyOf(left.keySet());
    RemarkPairing pairing = new RemarkPairing(now, List.copyOf(left.values()), lines, similarity);
    Map<Integer, String> inherited = new HashMap<>();
    for (RemarkPairing.Pair pair : pairing.bestFirst(each -> score(each, pairing.scorer()))) {
      String fingerprint = pair.earlier().known().fingerprint();
      if (!inherited.containsKey(pair.now().finding()) && left.remove(fingerprint) != null) {
        inherited.put(pair.now().finding(), fingerprint);
      }
    }
    Set<String> taken = now.stream().map(Finding::fingerprint).collect(toCollection(HashSet::new));
    taken.addAll(earlierOnes);
    List<Finding> findings = new ArrayList<>();
    for (FindingValue finding : now) {
      String old = inherited.get(findings.size());
      String own = finding.fingerprint();
      if (old == null && earlierOnes.contains(own)) {
        while (!taken.add(own)) {
          own = Fingerprints.after(own);
        }
      }
      findings.add(finding.identified(old == null ? own : old, old != null));
    }
    return new ComparedFindings(
        findings,
        left.values().stream()
            .sorted(
                Comparator.comparing(Finding.Known::severity)
                    .reversed()
                    .thenComparing(Finding.Known::file))
            .toList());
  }

  private static double score(RemarkPairing.Pair pair, RemarkScorer scorer) {
    int distance = pair.distance().orElse(0);
    boolean found = pair.earlier().lineStatus() == RemarkPairing.LineStatus.FOUND;
    if (!found && pair.sameFingerprint()) {
      return 3;
    }
    if (distance > (found ? RemarkScorer.NEAR_LINES : RemarkPairing.MAX_SHIFT)) {
      return 0;
    }
    if (pair.sameFingerprint() || pair.sameWords()) {
      return 2;
    }
    double score = scorer.score(pair.now().id(), pair.earlier().id(), pair.gap());
    return score >= scorer.threshold() ? score : 0;
  }
}
