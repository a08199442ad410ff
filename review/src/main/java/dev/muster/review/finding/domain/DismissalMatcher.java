package dev.muster.review.finding.domain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Marks the findings that no longer count. A mistake here hides a bug, so it asks for more than
 * merging does, and never rests on a host's {@link Similarity}.
 *
 * <p>Merging can be wrong, so each source of a finding must match what was dismissed. One dismissed
 * remark answers for one finding, and one dismissed finding for one remark of each reviewer.
 */
final class DismissalMatcher {
  /** Of the threshold: the least score, and the least that the wording alone must have. */
  private static final double SCORE = 1.5;

  private static final double WORDING = 0.5;

  private record Use(int dismissed, String reviewer) {}

  private DismissalMatcher() {}

  /** The findings in their order, but for the dismissed, which come last. */
  static List<FindingValue> mark(
      List<FindingValue> findings, List<Finding.Known> dismissed, LineTracker lines) {
    if (dismissed.isEmpty()) {
      return findings;
    }
    RemarkPairing pairing =
        new RemarkPairing(
            findings, dismissed.stream().distinct().toList(), lines, Similarity.words());
    Set<Integer> matched = new HashSet<>();
    Set<Use> uses = new HashSet<>();
    Map<Integer, Integer> answersFor = new HashMap<>();
    int[] sources = new int[findings.size()];
    for (RemarkPairing.Pair pair : pairing.bestFirst(each -> score(each, pairing.scorer()))) {
      RemarkPairing.PlacedRemark now = pair.now();
      if (!matched.contains(now.id())
          && answersFor.getOrDefault(pair.earlier().id(), now.finding()) == now.finding()
          && uses.add(new Use(pair.earlier().finding(), now.reviewer()))) {
        matched.add(now.id());
        answersFor.put(pair.earlier().id(), now.finding());
        sources[now.finding()]++;
      }
    }
    List<FindingValue> marked = new ArrayList<>();
    for (FindingValue finding : findings) {
      marked.add(sources[marked.size()] == finding.votes() ? finding.asDismissed() : finding);
    }
    marked.sort(Comparator.comparing(Finding::dismissed));
    return marked;
  }

  private static double score(RemarkPairing.Pair pair, RemarkScorer scorer) {
    if (!pair.earlier().known().severity().isAtLeast(pair.now().severity()) || !samePlace(pair)) {
      return 0;
    }
    int now = pair.now().id();
    int earlier = pair.earlier().id();
    if (pair.sameWords()) {
      // Numbers are not among those words, and port 80 is not port 22.
      return scorer.contrast(now, earlier, pair.gap()) ? 0 : 2;
    }
    double score = scorer.score(now, earlier, pair.gap());
    boolean doubt =
        score < SCORE * scorer.threshold()
            || scorer.wording(now, earlier) < WORDING * scorer.threshold()
            || scorer.contrast(now, earlier, pair.gap())
            || scorer.addsAClause(now, earlier);
    return doubt ? 0 : score;
  }

  private static boolean samePlace(RemarkPairing.Pair pair) {
    Location now = pair.now().at();
    Location earlier = pair.earlier().at();
    if (!now.file().equals(earlier.file())
        || ((now.line() == 0) != (earlier.line() == 0) && !pair.sameFingerprint())) {
      return false;
    }
    int distance = pair.distance().orElse(0);
    return switch (pair.earlier().lineStatus()) {
      case FOUND -> distance == 0;
      case UNKNOWN -> distance <= RemarkPairing.MAX_SHIFT;
      case LOST -> false;
    };
  }
}
