package dev.muster.review.report.internal;

import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Verdict;
import java.util.stream.Stream;

/**
 * What a format that is only a list of problems must add to the findings, lest a short list be
 * taken for approval: that the review is incomplete, and reviewers' words that were not read.
 *
 * @param id the same in every review
 */
record ReportCaveat(String rule, String id, String text, boolean blocks) {
  static Stream<ReportCaveat> in(ReviewReport report) {
    String incomplete = "review-incomplete";
    return Stream.concat(
        Stream.of(
                new ReportCaveat(
                    incomplete, incomplete, "The review is incomplete: " + report.reason(), true))
            .filter(gap -> report.verdict() == Verdict.INCOMPLETE),
        report.reviewers().stream()
            .filter(reviewer -> !reviewer.unread().isEmpty())
            .map(
                reviewer ->
                    new ReportCaveat(
                        "review-unread",
                        "review-unread-" + reviewer.name(),
                        "Not counted as a finding, from "
                            + reviewer.name()
                            + ": "
                            + String.join("\n", reviewer.unread()),
                        false)));
  }

  /** Where to show what belongs to no file: readers pass over what is outside the change. */
  static Location place(ReviewReport report) {
    return report
        .addedLineNear(Location.NONE)
        .orElseGet(
            () ->
                new Location(
                    Stream.concat(report.unreviewed().stream(), report.reviewed().stream())
                        .findFirst()
                        .orElse("."),
                    1,
                    1));
  }
}
