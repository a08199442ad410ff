package dev.muster.review.finding.domain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Sets the remarks of a review beside those of earlier findings, which are first moved to where
 * their code is now.
 */
final class RemarkPairing {
  /** How far a finding may have moved, if there is no code to follow it by. */
  static final int MAX_SHIFT = 100;

  /** Bounds the time: a remark is compared with at most this many of each list. */
  private static final int WINDOW = 5_000;

  /** Bounds the memory: of those, it keeps the best. */
  private static final int CANDIDATES = 16;

  /** What became of the line of an earlier finding. */
  enum LineStatus {
    FOUND,
    /** It was changed or removed, or cannot be told from another. */
    LOST,
    /** One of the reviews had no code for it. */
    UNKNOWN
  }

  /**
   * One remark of a finding, of either review.
   *
   * @param id its place among the remarks of both
   * @param finding its finding's place in its own list
   */
  record PlacedRemark(
      int id,
      int finding,
      Finding.Known known,
      String reviewer,
      Severity severity,
      Location at,
      LineStatus lineStatus,
      String words) {}

  record Pair(PlacedRemark now, PlacedRemark earlier) {
    boolean sameFingerprint() {
      return now.known().fingerprint().equals(earlier.known().fingerprint());
    }

    boolean sameWords() {
      return now.words().equals(earlier.words());
    }

    /** The lines between the two; empty if either has none. */
    OptionalInt distance() {
      return now.at().linesTo(earlier.at());
    }

    /** The same, to score by. A line that could not be followed is near, but not the next. */
    OptionalInt gap() {
      return (earlier.lineStatus() == LineStatus.FOUND && distance().isPresent())
              || distance().orElse(-1) == 0
          ? distance()
          : OptionalInt.of(RemarkScorer.NEAR_LINES);
    }
  }

  private record Scored(Pair pair, double score) {}

  private final List<Remark> remarks = new ArrayList<>();
  private final List<PlacedRemark> now = new ArrayList<>();
  private final List<PlacedRemark> earlier = new ArrayList<>();
  private final RemarkScorer scorer;

  RemarkPairing(
      List<FindingValue> findings,
      List<Finding.Known> earlierFindings,
      LineTracker lines,
      Similarity similarity) {
    for (int i = 0; i < findings.size(); i++) {
      add(now, i, findings.get(i).known(), LineStatus.UNKNOWN, OptionalInt.empty());
    }
    for (int i = 0; i < earlierFindings.size(); i++) {
      Finding.Known known = earlierFindings.get(i);
      boolean sought = lines.canLookFor(known);
      OptionalInt line = sought ? lines.find(known) : OptionalInt.empty();
      add(
          earlier,
          i,
          known,
          line.isPresent() ? LineStatus.FOUND : sought ? LineStatus.LOST : LineStatus.UNKNOWN,
          line);
    }
    scorer = new RemarkScorer(remarks, similarity);
  }

  RemarkScorer scorer() {
    return scorer;
  }

  /** The pairs that the rule scores above 0, the best first, and then the nearest. */
  List<Pair> bestFirst(ToDoubleFunction<Pair> rule) {
    Comparator<Scored> order =
        Comparator.comparingDouble((Scored each) -> -each.score())
            .thenComparingInt(each -> each.pair().distance().orElse(Integer.MAX_VALUE));
    Map<String, List<PlacedRemark>> byFile = new HashMap<>();
    Map<String, List<PlacedRemark>> byFingerprint = new HashMap<>();
    for (PlacedRemark remark : earlier) {
      byFile.computeIfAbsent(remark.at().file(), file -> new ArrayList<>()).add(remark);
      byFingerprint
          .computeIfAbsent(remark.known().fingerprint(), id -> new ArrayList<>())
          .add(remark);
    }
    List<Scored> found = new ArrayList<>();
    for (PlacedRemark remark : now) {
      String file = remark.at().file();
      Stream.of(
              byFingerprint.getOrDefault(remark.known().fingerprint(), List.of()),
              file.isEmpty() ? earlier : byFile.getOrDefault(file, List.of()),
              file.isEmpty() ? List.<PlacedRemark>of() : byFile.getOrDefault("", List.of()))
          .flatMap(remarks -> remarks.stream().limit(WINDOW))
          .map(other -> new Pair(remark, other))
          .map(pair -> new Scored(pair, rule.applyAsDouble(pair)))
          .filter(scored -> scored.score() > 0)
          .sorted(order)
          .limit(CANDIDATES)
          .forEach(found::add);
    }
    return found.stream().sorted(order).map(Scored::pair).toList();
  }

  private void add(
      List<PlacedRemark> to,
      int finding,
      Finding.Known known,
      LineStatus lineStatus,
      OptionalInt line) {
    Location was = known.location();
    List<Finding.Source> sources =
        known.sources().isEmpty()
            ? List.of(new Finding.Source("", Remark.of(known.severity(), was, problem(known))))
            : known.sources();
    for (Finding.Source source : sources) {
      Location said = source.remark().location();
      boolean near = said.linesTo(was).orElse(Integer.MAX_VALUE) <= RemarkScorer.NEAR_LINES;
      Location at = near ? new Location(was.file(), said.line(), said.endLine()) : was;
      String words = Fingerprints.words(source.remark().problem());
      to.add(
          new PlacedRemark(
              remarks.size(),
              finding,
              known,
              source.reviewer(),
              source.remark().severity(),
              line.isPresent() ? shifted(at, line.getAsInt() - (long) was.line()) : at,
              lineStatus,
              words.isEmpty() ? source.remark().problem() : words));
      remarks.add(source.remark());
    }
  }

  /** A host may have kept only the fingerprint. */
  private static String problem(Finding.Known known) {
    return known.problem().isBlank() ? "?" : known.problem();
  }

  private static Location shifted(Location at, long by) {
    return new Location(at.file(), line(at.line() + by), line(at.endLine() + by));
  }

  private static int line(long number) {
    return (int) Math.max(1, Math.min(Integer.MAX_VALUE, number));
  }
}
