package dev.muster.examples.command;

import static java.util.stream.Collectors.joining;

import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.FailedCheck;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.radar.domain.RadarReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A radar's report for a person, with what is hot first and long lists cut. */
final class RadarText {
  private static final int MOST_FILES = 10;
  private static final int MOST_RANGES = 6;

  private RadarText() {}

  static List<String> of(RadarReport report) {
    List<String> lines = new ArrayList<>();
    for (Collision collision :
        report.collisions().stream().sorted(Comparator.comparing(Collision::severity)).toList()) {
      lines.add(
          heading(
                  collision.severity().label(),
                  collision.sessionA() + " and " + collision.sessionB())
              + (report.isConfirmed(collision) ? "" : " (when last seen)"));
      list(
          lines,
          collision.files().stream()
              .sorted(Comparator.comparing(Overlap::severity))
              .filter(file -> file.check().isEmpty())
              .flatMap(file -> Stream.concat(Stream.of(file(file)), names(collision, file)))
              .toList());
      collision.files().stream()
          .flatMap(file -> file.check().stream())
          .forEach(check -> addCheck(lines, check));
    }
    for (RadarReport.BaseClash clash : report.againstBase()) {
      lines.add(heading("base", clash.session() + " conflicts with the base"));
      list(lines, clash.files());
    }
    Map<String, List<String>> byReason = new LinkedHashMap<>();
    for (RadarReport.Unknown unknown : report.unknown()) {
      List<String> pairs = byReason.computeIfAbsent(unknown.reason(), reason -> new ArrayList<>());
      if (unknown.sessions().size() > 1) {
        pairs.add(String.join(" and ", unknown.sessions()));
      }
    }
    byReason.forEach(
        (reason, pairs) -> {
          lines.add(heading("unknown", reason));
          list(lines, pairs);
        });
    long hot =
        report.collisions().stream()
            .filter(collision -> collision.severity() == CollisionSeverity.HOT)
            .count();
    lines.add(
        TerminalText.count(report.sessions().size(), "worktree")
            + ": "
            + counts(report, hot)
            + ".");
    if (hot > 0) {
      lines.add("Landing order: " + String.join(", ", report.landingOrder()));
    }
    return lines.stream().map(TerminalText::escape).toList();
  }

  private static String counts(RadarReport report, long hot) {
    if (report.collisions().isEmpty()
        && report.againstBase().isEmpty()
        && report.unknown().isEmpty()) {
      return "no collisions";
    }
    return hot
        + " hot, "
        + (report.collisions().size() - hot)
        + " soft, "
        + report.againstBase().size()
        + " against the base, "
        + report.unknown().size()
        + " unknown";
  }

  private static String file(Overlap file) {
    String ranges =
        file.ranges().stream().limit(MOST_RANGES).map(LineRange::toString).collect(joining(","));
    return file.path()
        + (ranges.isEmpty() ? "" : ":" + ranges)
        + (file.ranges().size() > MOST_RANGES ? ",..." : "")
        + " ("
        + file.severity().label()
        + ", "
        + file.kind()
        + ")";
  }

  private static Stream<String> names(Collision collision, Overlap file) {
    return file.names().orElse(List.of()).stream()
        .map(
            name ->
                "  "
                    + collision.removerOf(name)
                    + " removed "
                    + name.name()
                    + " ("
                    + name.removedPath()
                    + ":"
                    + name.removedLine()
                    + "), and "
                    + collision.peerOf(collision.removerOf(name))
                    + " uses it ("
                    + file.path()
                    + ":"
                    + name.usedLine()
                    + ")");
  }

  private static void addCheck(List<String> lines, FailedCheck check) {
    lines.add(
        heading(
            "",
            "  The merge of "
                + String.join(", ", check.sessions())
                + " fails the check, which each passes alone (hot, check):"));
    check.excerpt().lines().forEach(line -> lines.add(heading("", "    " + line)));
  }

  private static String heading(String label, String text) {
    return String.format(Locale.ROOT, "%-8s %s", label, text);
  }

  private static void list(List<String> lines, List<String> items) {
    items.stream().limit(MOST_FILES).forEach(item -> lines.add(heading("", "  " + item)));
    if (items.size() > MOST_FILES) {
      lines.add(heading("", "  and " + (items.size() - MOST_FILES) + " more"));
    }
  }
}
