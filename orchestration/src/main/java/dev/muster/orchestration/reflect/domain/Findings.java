package dev.muster.orchestration.reflect.domain;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.gate.internal.domain.FindingLines;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.review.finding.domain.Aggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import java.util.List;
import java.util.Optional;

/** Makes one review of what a team's reviewers said, and puts it in a prompt. */
final class Findings {
  private static final int LIMIT = 24_000;

  private Findings() {}

  /** Empty if no reviewer worked in this iteration. */
  static Optional<ReviewReport> merge(Team team, Round round) {
    List<ReviewerResult> results =
        team.workers().stream()
            .filter(Member::isReviewer)
            .map(reviewer -> result(reviewer.name(), round))
            .toList();
    return results.stream().allMatch(result -> result.answers().isEmpty())
        ? Optional.empty()
        : Optional.of(Aggregator.builder().build().aggregate(results));
  }

  private static ReviewerResult result(String reviewer, Round round) {
    return round.turns(MemberTurn.Purpose.WORK).stream()
        .filter(turn -> turn.member().equals(reviewer))
        .findFirst()
        .map(turn -> ReviewerResult.of(reviewer, turn.result()))
        .orElseGet(
            () ->
                ReviewerResult.builder(reviewer, ReviewerStatus.SKIPPED)
                    .reason("it was not assigned")
                    .build());
  }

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
