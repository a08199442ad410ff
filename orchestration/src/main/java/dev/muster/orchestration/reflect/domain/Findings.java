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

/** Makes one review of what a team's reviewers said, and puts it in a prompt. */
final class Findings {
  private static final int LIMIT = 24_000;

  private Findings() {}

  /** Empty if no reviewer worked in this iteration. */
  static Optional<ReviewReport> merge(Team team, Round round, Subject subject) {
    List<ReviewerResult> results =
        team.workers().stream()
            .filter(Member::isReviewer)
            .map(reviewer -> result(reviewer.name(), round))
            .toList();
    if (results.stream().allMatch(result -> result.answers().isEmpty())) {
      return Optional.empty();
    }
    ReviewAggregator.Builder aggregator = ReviewAggregator.builder();
    subject.diff().ifPresent(aggregator::diff);
    silence(results).or(() -> subject.gap(results)).ifPresent(aggregator::unfinished);
    return Optional.of(aggregator.build().aggregate(results));
  }

  /** Each reviewer has its own part, so the others cannot approve in its place. */
  private static Optional<String> silence(List<ReviewerResult> results) {
    return Optional.of(
            results.stream()
                .filter(result -> result.status() != ReviewerStatus.OK)
                .map(ReviewerResult::name)
                .collect(joining(", ")))
        .filter(names -> !names.isEmpty())
        .map(names -> "there is no usable answer from " + Excerpts.line(names, 300));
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
