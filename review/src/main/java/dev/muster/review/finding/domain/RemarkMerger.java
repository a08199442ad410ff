package dev.muster.review.finding.domain;

import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import dev.muster.review.finding.internal.domain.ChangedPathResolver;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** Turns the ok reviewers' remarks into ranked findings. */
final class RemarkMerger {
  /** A source, and its place in the diff if it has one. */
  private record Placed(Finding.Source source, Optional<Location> anchor) {
    Remark remark() {
      return source.remark();
    }
  }

  /** What makes two remarks of one reviewer the same remark. */
  private record Repeat(Location location, String problem) {}

  private final Optional<ParsedDiff> diff;
  private final LineTracker lines;
  private final ChangedPathResolver paths;
  private final Comparator<Location> byPlace =
      Comparator.comparing(Location::file)
          .thenComparingInt(Location::line)
          .thenComparingInt(Location::endLine);

  /** The most severe, and then the fullest. It is a total order on remarks at one place. */
  private final Comparator<Remark> byWeight =
      Comparator.comparing(Remark::severity, Comparator.reverseOrder())
          .thenComparingInt(remark -> -remark.problem().length())
          .thenComparing(Remark::problem)
          .thenComparingInt(remark -> -remark.fix().length())
          .thenComparing(Remark::fix)
          .thenComparing(Remark::category)
          .thenComparing(Remark::evidence, Comparator.reverseOrder())
          .thenComparingInt(Remark::minutes);

  RemarkMerger(Optional<ParsedDiff> diff, LineTracker lines) {
    this.diff = diff;
    this.lines = lines;
    paths =
        new ChangedPathResolver(diff.stream().flatMap(known -> known.paths().stream()).toList());
  }

  List<FindingValue> findings(List<ReviewerResult> reviewers, Similarity similarity) {
    // Reviewers finish in any order, and the same answers must give the same report.
    List<Placed> all =
        reviewers.stream()
            .flatMap(this::placed)
            .sorted(
                Comparator.comparing((Placed placed) -> placed.remark().location(), byPlace)
                    .thenComparing(placed -> placed.remark().problem())
                    .thenComparing(placed -> placed.source().reviewer()))
            .toList();
    List<FindingValue> byLocation =
        RemarkGrouping.of(all.stream().map(this::toCompare).toList(), similarity).stream()
            .map(group -> finding(group.stream().map(all::get).toList()))
            .sorted(
                Comparator.comparing(FindingValue::location, byPlace)
                    .thenComparing(FindingValue::problem))
            .toList();
    Fingerprints fingerprints = new Fingerprints();
    List<FindingValue> ranked = new ArrayList<>();
    for (FindingValue finding : byLocation) {
      ranked.add(
          finding.identified(
              fingerprints.next(finding.location().file(), code(finding), finding.problem()),
              false));
    }
    ranked.sort(
        Comparator.comparing(FindingValue::severity)
            .thenComparingInt(FindingValue::votes)
            .thenComparing(FindingValue::anchored)
            .reversed());
    return ranked;
  }

  private Stream<Placed> placed(ReviewerResult reviewer) {
    Map<Repeat, Remark> distinct = new LinkedHashMap<>();
    for (Remark remark : reviewer.remarks()) {
      Location said = remark.location();
      Location location = new Location(paths.resolve(said.file()), said.line(), said.endLine());
      distinct.merge(
          new Repeat(location, remark.problem()),
          remark.at(location),
          BinaryOperator.minBy(byWeight));
    }
    return distinct.values().stream()
        .map(
            remark ->
                new Placed(new Finding.Source(reviewer.name(), remark), anchor(remark.location())));
  }

  private Optional<Location> anchor(Location said) {
    return file(said)
        .filter(file -> said.line() > 0)
        .flatMap(file -> file.clamp(new FileDiff.Range(said.line(), said.endLine())))
        .map(range -> new Location(said.file(), range.start(), range.end()));
  }

  /** A line that the diff does not show is often a miscount, so it keeps no two remarks apart. */
  private Finding.Source toCompare(Placed placed) {
    Location said = placed.remark().location();
    boolean doubted = placed.anchor().isEmpty() && file(said).isPresent();
    return doubted
        ? new Finding.Source(
            placed.source().reviewer(), placed.remark().at(new Location(said.file(), 0, 0)))
        : placed.source();
  }

  private FindingValue finding(List<Placed> group) {
    List<Placed> sorted =
        group.stream()
            .sorted(
                Comparator.comparing(Placed::remark, byWeight)
                    .thenComparing(placed -> placed.source().reviewer()))
            .toList();
    Optional<Location> anchor =
        sorted.stream().flatMap(placed -> placed.anchor().stream()).findFirst();
    List<Location> named =
        sorted.stream()
            .map(placed -> placed.remark().location())
            .filter(said -> !said.file().isEmpty())
            .toList();
    Location location =
        anchor
            .or(() -> named.stream().filter(said -> said.line() > 0).findFirst())
            .or(() -> named.stream().findFirst())
            .orElse(Location.NONE);
    return new FindingValue(
        sorted.get(0).remark().severity(),
        location,
        anchor.isPresent(),
        anchor.flatMap(this::file).filter(file -> file.kind() == FileDiff.Kind.DELETED).isPresent(),
        sorted.stream().map(Placed::source).toList(),
        "",
        false,
        anchor.map(lines::context),
        Optional.empty());
  }

  private String code(Finding finding) {
    return finding.anchored()
        ? file(finding.location()).flatMap(file -> file.line(finding.location().line())).orElse("")
        : "";
  }

  private Optional<FileDiff> file(Location location) {
    return diff.flatMap(known -> known.file(location.file()));
  }
}
