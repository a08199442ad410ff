package dev.muster.orchestration.reflect.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.gate.internal.domain.FindingLines;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import java.util.List;
import java.util.Optional;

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
