package dev.muster.review.report.internal;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The report for people. What makes a review less than whole comes before its findings. */
public final class MarkdownReport {
  private static final int LISTED = 50;

  private final StringBuilder out = new StringBuilder();

  private MarkdownReport() {}

  public static String write(ReviewReport report) {
    return write(report, report.findings(), "Findings");
  }

  /** The report with only some of its findings. */
  static String write(ReviewReport report, List<Finding> findings, String heading) {
    MarkdownReport page = new MarkdownReport();
    page.summary(report);
    page.list("Not reviewed", report.unreviewed(), path -> "File " + MarkdownText.text(path));
    page.list(
        "Words that were not counted as findings",
        report.reviewers().stream()
            .flatMap(
                reviewer -> reviewer.unread().stream().map(row -> reviewer.name() + ": " + row))
            .toList(),
        row -> "From " + MarkdownText.text(row));
    page.findings(heading, findings.stream().filter(finding -> !finding.dismissed()).toList());
    page.findings("Dismissed", findings.stream().filter(Finding::dismissed).toList());
    page.list("Fixed since the earlier review", report.fixed(), MarkdownReport::known);
    page.list("Earlier findings that were not checked", report.unchecked(), MarkdownReport::known);
    page.list("Excluded", report.excluded(), path -> "File " + MarkdownText.text(path));
    return page.out.toString();
  }

  private void summary(ReviewReport report) {
    out.append("# Review: ").append(report.verdict().label().replace('_', ' ')).append("\n\n");
    out.append("Reason: ").append(MarkdownText.text(report.reason())).append(". ");
    out.append(report.okCount())
        .append(" of ")
        .append(report.reviewers().size())
        .append(" reviewers ok");
    out.append(report.partial() ? ", so the review is partial.\n\n" : ".\n\n");
    for (ReviewerResult reviewer : report.reviewers()) {
      out.append("- **")
          .append(reviewer.status().label())
          .append("** ")
          .append(MarkdownText.text(reviewer.name()))
          .append(effort(reviewer));
      out.append(
              reviewer.reason().isEmpty()
                  ? ""
                  : ": " + MarkdownText.text(Excerpts.line(reviewer.reason(), 500)))
          .append('\n');
    }
    report
        .notices()
        .forEach(notice -> out.append("\nNote: ").append(MarkdownText.text(notice)).append(".\n"));
  }

  private static String effort(ReviewerResult reviewer) {
    List<String> spent = new ArrayList<>();
    if (reviewer.time().toSeconds() > 0) {
      spent.add(Excerpts.duration(Duration.ofSeconds(reviewer.time().toSeconds())));
    }
    if (reviewer.toolCalls() > 0) {
      spent.add(reviewer.toolCalls() + (reviewer.toolCalls() == 1 ? " tool call" : " tool calls"));
    }
    reviewer.usage().ifPresent(usage -> spent.add(usage.tokens() + " tokens"));
    return spent.isEmpty() ? "" : " (" + String.join(", ", spent) + ")";
  }

  private void findings(String heading, List<Finding> findings) {
    heading(heading, findings);
    int number = 0;
    for (Finding finding : findings) {
      String marker = ++number + ". ";
      out.append(marker)
          .append(
              String.join(
                  "\n" + " ".repeat(marker.length()) + "- ", MarkdownText.finding(finding, true)))
          .append('\n');
    }
  }

  private <T> void list(String heading, List<T> items, Function<T, String> line) {
    heading(heading, items);
    items.stream()
        .limit(LISTED)
        .forEach(item -> out.append("- ").append(line.apply(item)).append('\n'));
    if (items.size() > LISTED) {
      out.append("- and ")
          .append(items.size() - LISTED)
          .append(" more, which the JSON report lists\n");
    }
  }

  private void heading(String heading, List<?> items) {
    if (!items.isEmpty()) {
      out.append("\n## ").append(heading).append(" (").append(items.size()).append(")\n\n");
    }
  }

  private static String known(Finding.Known known) {
    return "**"
        + known.severity()
        + "** "
        + MarkdownText.text((known.file().isEmpty() ? "" : known.file() + ": ") + known.problem());
  }
}
