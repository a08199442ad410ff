package dev.muster.review.report.internal;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Verdict;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The pieces of text that several formats share. */
final class Plain {
  /** Controls, line separators, lone surrogates, and the marks that reorder what follows them. */
  static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private static final Pattern BREAKS = Pattern.compile("[\\t\\r\\n]++");

  private Plain() {}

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
    return finding.problem()
        + (finding.fix().isEmpty() ? "" : "\nFix: " + finding.fix())
        + (finding.anchored() || finding.location().file().isEmpty()
            ? ""
            : "\nUnanchored: reported at " + finding.location())
        + "\nReported by "
        + reviewers(finding);
  }

  /** Whether a format that knows only a file's present lines can place it. */
  static boolean hasPresentLine(Finding finding) {
    return finding.anchored() && !finding.inDeletedFile();
  }

  /** The path of a finding, or the project's own folder if it names none. */
  static String path(Finding finding) {
    return finding.location().file().isEmpty() ? "." : finding.location().file();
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

  /** What a list of findings must add, lest an empty one be taken for approval. */
  static Optional<String> incomplete(ReviewReport report) {
    return report.verdict() == Verdict.INCOMPLETE
        ? Optional.of("The review is incomplete: " + report.reason())
        : Optional.empty();
  }
}
