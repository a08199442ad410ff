package dev.muster.review.finding.domain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the remarks that say the same thing.
 *
 * <p>Groups are joined best first, for as long as the cosine of their centroids reaches the
 * threshold. That cosine follows from the members' pairwise scores alone, which {@link
 * RemarkScorer} gives. Unlike an average of the pairs, it does not fall as a group gains wordings;
 * unlike the best pair, it does not chain. A reviewer does not report one problem twice in
 * different words, so a group holds at most one remark of each. Ties go by the remarks' order,
 * which the caller fixes.
 */
final class RemarkGrouping {
  /** Bounds the time: a remark is compared with at most this many of those after it. */
  private static final int WINDOW = 5_000;

  /** Bounds the memory: of those, it keeps the best. */
  private static final int CANDIDATES = 32;

  private record Link(double score, Group first, Group second) {}

  private static final class Group {
    final int id;
    final List<Integer> members;

    /** The sum of the scores of all its ordered pairs: its centroid's length, squared. */
    final double squaredLength;

    final List<Group> neighbours = new ArrayList<>();
    @Nullable Group joinedInto;

    Group(int id, List<Integer> members, double squaredLength) {
      this.id = id;
      this.members = members;
      this.squaredLength = squaredLength;
    }

    Group current() {
      return joinedInto == null ? this : joinedInto.current();
    }
  }

  private final List<Finding.Source> remarks;
  private final RemarkScorer scorer;
  private final double threshold;
  private final List<Group> groups = new ArrayList<>();
  private final Comparator<Link> bestFirst =
      Comparator.comparingDouble((Link link) -> -link.score())
          .thenComparingInt(link -> link.first().id)
          .thenComparingInt(link -> link.second().id);
  private final PriorityQueue<Link> links = new PriorityQueue<>(bestFirst);

  private RemarkGrouping(List<Finding.Source> remarks, Similarity similarity) {
    this.remarks = remarks;
    scorer = new RemarkScorer(remarks.stream().map(Finding.Source::remark).toList(), similarity);
    threshold = scorer.threshold();
  }

  /** The groups, as places in the list, which must be sorted by file. */
  static List<List<Integer>> of(List<Finding.Source> remarks, Similarity similarity) {
    return new RemarkGrouping(remarks, similarity).run();
  }

  private List<List<Integer>> run() {
    for (int i = 0; i < remarks.size(); i++) {
      groups.add(new Group(i, List.of(i), 1));
    }
    for (int i = 0; i < remarks.size(); i++) {
      findCandidates(i);
    }
    for (Link link = links.poll(); link != null; link = links.poll()) {
      if (link.first().joinedInto == null && link.second().joinedInto == null) {
        join(link);
      }
    }
    return groups.stream()
        .filter(group -> group.joinedInto == null)
        .map(group -> group.members)
        .toList();
  }

  private void findCandidates(int i) {
    String file = location(i).file();
    List<Link> found = new ArrayList<>();
    for (int j = i + 1; j < remarks.size() && j <= i + WINDOW; j++) {
      if (!file.isEmpty() && !file.equals(location(j).file())) {
        break;
      }
      double score = score(i, j);
      // A pair that is too weak alone may still be joined through its groups.
      if (score >= threshold / 2) {
        found.add(new Link(score, groups.get(i), groups.get(j)));
      }
    }
    found.sort(bestFirst);
    for (Link link : found.subList(0, Math.min(CANDIDATES, found.size()))) {
      link.first().neighbours.add(link.second());
      link.second().neighbours.add(link.first());
      offer(link);
    }
  }

  private void join(Link link) {
    Group a = link.first();
    Group b = link.second();
    Group joined =
        new Group(
            groups.size(),
            Stream.concat(a.members.stream(), b.members.stream()).sorted().toList(),
            a.squaredLength
                + b.squaredLength
                + 2 * link.score() * Math.sqrt(a.squaredLength * b.squaredLength));
    groups.add(joined);
    a.joinedInto = joined;
    b.joinedInto = joined;
    for (Group other :
        Stream.concat(a.neighbours.stream(), b.neighbours.stream())
            .map(Group::current)
            .distinct()
            .toList()) {
      double score = score(joined, other);
      if (score >= 0) {
        joined.neighbours.add(other);
        offer(new Link(score, other, joined));
      }
    }
    a.neighbours.clear();
    b.neighbours.clear();
  }

  private void offer(Link link) {
    if (link.score() >= threshold) {
      links.add(link);
    }
  }

  /** Negative if the two may not be joined, as a group may not with itself. */
  private double score(Group a, Group b) {
    double sum = 0;
    for (int i : a.members) {
      for (int j : b.members) {
        double score = score(i, j);
        if (score < 0) {
          return -1;
        }
        sum += score;
      }
    }
    return sum / Math.sqrt(a.squaredLength * b.squaredLength);
  }

  private double score(int i, int j) {
    Location a = location(i);
    Location b = location(j);
    boolean otherFile = !a.file().isEmpty() && !b.file().isEmpty() && !a.file().equals(b.file());
    return otherFile || remarks.get(i).reviewer().equals(remarks.get(j).reviewer())
        ? -1
        : scorer.score(i, j, a.linesTo(b));
  }

  private Location location(int remark) {
    return remarks.get(remark).remark().location();
  }
}
