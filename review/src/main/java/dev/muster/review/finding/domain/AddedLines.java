package dev.muster.review.finding.domain;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;

import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The few lines of a change's additions that a report needs: its first, and one for each finding.
 */
record AddedLines(List<Location> lines) {
  static AddedLines of(ParsedDiff diff, List<Finding> findings) {
    Set<Location> kept = new LinkedHashSet<>();
    diff.files().stream()
        .filter(file -> file.added() > 0)
        .limit(1)
        .flatMap(AddedLines::all)
        .findFirst()
        .ifPresent(kept::add);
    Map<String, List<Location>> byFile =
        findings.stream().map(Finding::location).collect(groupingBy(Location::file));
    for (FileDiff file : diff.files()) {
      if (byFile.containsKey(file.path())) {
        AddedLines inFile = new AddedLines(all(file).toList());
        byFile.get(file.path()).forEach(place -> inFile.near(place).ifPresent(kept::add));
      }
    }
    return new AddedLines(List.copyOf(kept));
  }

  private static Stream<Location> all(FileDiff file) {
    return file.addedLines().mapToObj(line -> new Location(file.path(), line, line));
  }

  Optional<Location> near(Location place) {
    return lines.stream()
        .filter(added -> added.file().equals(place.file()))
        .min(
            comparingInt(
                added ->
                    Math.max(
                        0, Math.max(place.line() - added.line(), added.line() - place.endLine()))))
        .or(() -> lines.stream().findFirst());
  }
}
