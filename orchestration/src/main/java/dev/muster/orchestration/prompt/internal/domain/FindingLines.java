package dev.muster.orchestration.prompt.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;

/** The findings of a review that count, a line for each. */
public final class FindingLines {
  private static final int LAST_LINE = 40;

  private FindingLines() {}

  /** As many as fit in this many characters, the worst first, and how many do not. */
  public static String of(ReviewReport report, int limit) {
    StringBuilder text = new StringBuilder();
    int left = report.openFindings().size();
    for (Finding finding : report.openFindings()) {
      String line = line(finding);
      if (text.length() + line.length() + LAST_LINE > limit) {
        return text + "and " + left + " more, no worse than these";
      }
      text.append(line);
      left--;
    }
    return text.toString();
  }

  private static String line(Finding finding) {
    return Excerpts.line(finding.severity() + " " + finding.location(), 300)
        + ": "
        + Excerpts.line(finding.problem(), 1000)
        + (finding.fix().isBlank() ? "" : " Fix: " + Excerpts.line(finding.fix(), 500))
        + " ("
        + Excerpts.line(
            finding.sources().stream().map(Finding.Source::reviewer).collect(joining(", ")), 200)
        + ")\n";
  }
}
