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
  private static final int MAX_LISTED = 50;

  private final StringBuilder out = new StringBuilder();

  private MarkdownReport() {}

  public static String write(ReviewReport report) {
    return write(report, report.findings(), "Findings");
  }

  /** The report with only some of its findings. */
  static String write(ReviewReport report, List<Finding> findings, String heading) {
    MarkdownReport page = new MarkdownReport();
    page.summary(report);
    page.list("Not reviewed", report.unreviewed(), path -> "File " + MarkdownText.escape(path));
    page.list(
        "Words that were not counted as findings",
        report.reviewers().stream()
            .flatMap(
                reviewer -> reviewer.unread().stream().map(row -> reviewer.name() + ": " + row))
            .toList(),
        row -> "From " + MarkdownText.escape(row));
    page.findings(heading, findings.stream().filter(finding -> !finding.dismissed()).toList());
    page.findings("Dismissed", findings.stream().filter(Finding::dismissed).toList());
    page.list("Fixed since the earlier review", report.fixed(), MarkdownReport::known);
    page.list("Earlier findings that were not checked", report.unchecked(), MarkdownReport::known);
    page.list("Excluded", report.excluded(), path -> "File " + MarkdownText.escape(path));
    return page.out.toString();
  }

  private void summary(ReviewReport report) {
    String count = report.okCount() + " of " + report.reviewers().size() + " reviewers ok";
    String partial = report.partial() ? ", so the review is partial" : "";
    line("# Review: " + report.verdict().label().replace('_', ' ') + "\n");
    line("Reason: " + MarkdownText.escape(report.reason()) + ". " + count + partial + ".\n");
    for (ReviewerResult reviewer : report.reviewers()) {
      String who = MarkdownText.escape(reviewer.name()) + effort(reviewer);
      String why = MarkdownText.escape(Excerpts.line(reviewer.reason(), 500));
      line("- **" + reviewer.status().label() + "** " + who + (why.isEmpty() ? "" : ": " + why));
    }
    report.notices().forEach(notice -> line("\nNote: " + MarkdownText.escape(notice) + "."));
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
      String nested = "\n" + " ".repeat(marker.length()) + "- ";
      line(marker + String.join(nested, MarkdownText.finding(finding, true)));
    }
  }

  private <T> void list(String heading, List<T> items, Function<T, String> text) {
    heading(heading, items);
    items.stream().limit(MAX_LISTED).forEach(item -> line("- " + text.apply(item)));
    if (items.size() > MAX_LISTED) {
      line("- and " + (items.size() - MAX_LISTED) + " more, which the JSON report lists");
    }
  }

  private void heading(String heading, List<?> items) {
    if (!items.isEmpty()) {
      line("\n## " + heading + " (" + items.size() + ")\n");
    }
  }

  private void line(String text) {
    out.append(text).append('\n');
  }

  private static String known(Finding.Known known) {
    return "**"
        + known.severity()
        + "** "
        + MarkdownText.escape(
            (known.file().isEmpty() ? "" : known.file() + ": ") + known.problem());
  }
}
