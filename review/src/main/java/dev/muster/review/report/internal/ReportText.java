package dev.muster.review.report.internal;

import static java.util.stream.Collectors.joining;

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
  static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private static final Pattern BREAKS = Pattern.compile("[\\t\\r\\n]++");

  private ReportText() {}

  /** The text on one line, with each unsafe character written as JSON would escape it. */
  static String line(String text) {
    return escaped(BREAKS.matcher(text).replaceAll(" ").strip());
  }

  static String escaped(String text) {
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

  /** The severity to give a reader that may block on it. */
  static Severity weight(Finding finding) {
    return finding.dismissed() ? Severity.LOW : finding.severity();
  }

  /** Whether a format that knows only a file's present lines can place it. */
  static boolean hasPresentLine(Finding finding) {
    return finding.anchored() && !finding.inDeletedFile();
  }

  /**
   * For a format that needs a file and a line. A finding that has no line is at its file's first.
   */
  static Location place(Finding finding, ReviewReport report) {
    Location at = finding.location();
    if (at.file().isEmpty()) {
      return ReportCaveat.place(report);
    }
    return hasPresentLine(finding) ? at : new Location(at.file(), 1, 1);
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
