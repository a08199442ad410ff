package dev.muster.orchestration.reflect.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.gate.internal.domain.FindingLines;
import dev.muster.review.finding.domain.ReviewReport;

/** Puts the review of a team's reviewers in a prompt. */
final class Findings {
  private static final int LIMIT = 24_000;

  private Findings() {}

  static void add(PromptText prompt, ReviewReport report) {
    prompt
        .heading("The reviewers' findings, merged")
        .list(
            report.reviewers().stream()
                .map(
                    reviewer ->
                        reviewer.name()
                            + ": "
                            + reviewer.status().label()
                            + (reviewer.reason().isBlank()
                                ? ""
                                : " (" + Excerpts.line(reviewer.reason(), 200) + ")"))
                .toList())
        .say(
            "Only those that are ok count. The verdict is "
                + report.verdict().label()
                + ": "
                + Verdicts.neutralise(report.reason())
                + ".")
        .quote(FindingLines.of(report, LIMIT));
  }
}
