package dev.muster.review.report.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.json.internal.Json;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Severity;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The pieces of text that several formats share. */
final class ReportText {
  /** Controls, line separators, lone surrogates, and the marks that reorder what follows them. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private static final Pattern BREAKS = Pattern.compile("[\\t\\r\\n]++");

  private ReportText() {}

  /** The text on one line, with each unsafe character written as JSON would escape it. */
  static String line(String text) {
    return escaped(BREAKS.matcher(text).replaceAll(" ").strip());
  }

  /** A report's one line of JSON. */
  static String json(JsonNode report) {
    // JSON allows some controls raw. They can only be inside strings, where an escape is equal.
    return escaped(Json.write(report)) + "\n";
  }

  private static String escaped(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(found -> "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
  }

  static String reviewers(Finding finding) {
    return String.join(
        ", ", finding.sources().stream().map(Finding.Source::reviewer).sorted().toList());
  }

  /** All that a finding says, with the place that it claims if it cannot be put there. */
  static String message(Finding finding) {
    return (finding.dismissed() ? "Dismissed: " : "")
        + finding.problem()
        + (finding.fix().isEmpty() ? "" : "\nFix: " + finding.fix())
        + (finding.anchored() || finding.location().file().isEmpty()
            ? ""
            : "\nUnanchored: reported at " + finding.location())
        + "\nReported by "
        + reviewers(finding)
        + otherWordings(finding).stream().map(wording -> "\n" + wording).collect(joining());
  }

  /** SARIF's and reviewdog's three levels. A reader may block on one, so dismissal lowers it. */
  static String level(Finding finding, String high, String medium, String low) {
    return switch (finding.dismissed() ? Severity.LOW : finding.severity()) {
      case CRITICAL, HIGH -> high;
      case MEDIUM -> medium;
      case LOW -> low;
    };
  }

  /** For a format that needs a line of a file as it is now. With none, it is the file's first. */
  static Location place(Finding finding, ReviewReport report) {
    Location at = finding.location();
    if (at.file().isEmpty()) {
      return ReportCaveat.place(report);
    }
    return finding.anchored() && !finding.inDeletedFile() ? at : new Location(at.file(), 1, 1);
  }

  /** The category as an identifier. */
  static String rule(Finding finding) {
    String slug =
        Excerpts.line(finding.category(), 40)
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "-")
            .replaceAll("^-|-$", "");
    return slug.isEmpty() ? "general" : slug;
  }

  /**
   * The other sources' problems. Merging can be wrong, and another wording may be another problem.
   */
  static List<String> otherWordings(Finding finding) {
    return finding.sources().stream()
        .filter(source -> !source.remark().problem().equals(finding.problem()))
        .map(source -> "From " + source.reviewer() + ": " + source.remark().problem())
        .toList();
  }
}
