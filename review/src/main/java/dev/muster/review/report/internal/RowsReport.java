package dev.muster.review.report.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Verdict;
import dev.muster.review.finding.internal.domain.FindingFields;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The merged findings as rows, which read back as an answer. */
public final class RowsReport {
  /** A logical or is left as it is, where the reader will take it as text. */
  private static final Pattern PIPES = Pattern.compile("(?<=[^|\\\\])(\\|\\|)(?=[^|])|\\|");

  private static final Pattern JOINS_PIPE = Pattern.compile("(?:^|\\\\|CRITICAL|HIGH|MEDIUM|LOW)$");

  private RowsReport() {}

  public static String write(ReviewReport report) {
    StringBuilder rows = new StringBuilder();
    if (report.verdict() == Verdict.INCOMPLETE) {
      rows.append("REVIEW_INCOMPLETE: ").append(ReportText.line(report.reason())).append('\n');
    } else if (report.openFindings().isEmpty()) {
      rows.append("NO_FINDINGS\n");
    }
    for (Finding finding : report.findings()) {
      Remark lead = finding.sources().get(0).remark();
      List<String> cells =
          List.of(
              finding.severity().name(),
              cell(finding.location().toString(), false),
              // Before a number, a pair would be read as an empty fix.
              cell(finding.problem(), FindingFields.minutes(finding.fix()).isEmpty()),
              cell(finding.fix(), true),
              cell(finding.category(), false),
              lead.minutes() > 0 ? Integer.toString(lead.minutes()) : " ",
              cell(
                  Stream.concat(
                          Stream.of(lead.evidence()), ReportText.otherWordings(finding).stream())
                      .collect(joining(" ")),
                  true),
              cell(ReportText.reviewers(finding), false));
      rows.append(finding.dismissed() ? FindingFields.DISMISSED : "");
      rows.append(String.join("|", cells)).append('\n');
    }
    ReportCaveat.in(report).stream()
        .filter(caveat -> !caveat.blocks())
        .forEach(caveat -> rows.append(cell(caveat.text(), false)).append('\n'));
    return rows.toString();
  }

  /**
   * A space keeps an empty cell or a last backslash from joining the next pipe, and a last word
   * that is a severity from seeming to begin another row.
   */
  private static String cell(String text, boolean keepPairs) {
    String cell =
        PIPES
            .matcher(ReportText.line(text))
            .replaceAll(
                found ->
                    keepPairs && found.group(1) != null
                        ? "||"
                        : found.group().replace("|", "\\\\|"));
    return JOINS_PIPE.matcher(cell).find() ? cell + " " : cell;
  }
}
