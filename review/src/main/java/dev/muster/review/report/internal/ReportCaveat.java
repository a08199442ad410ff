package dev.muster.review.report.internal;

import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a format that is only a list of problems must add to the findings, lest a short list be
 * taken for approval: that the review is incomplete, and reviewers' words that were not read.
 *
 * @param id the same in every review
 */
record ReportCaveat(String rule, String id, String text, boolean blocks) {
  static List<ReportCaveat> in(ReviewReport report) {
    List<ReportCaveat> caveats = new ArrayList<>();
    if (report.verdict() == Verdict.INCOMPLETE) {
      String text = "The review is incomplete: " + report.reason();
      caveats.add(new ReportCaveat("review-incomplete", "review-incomplete", text, true));
    }
    for (ReviewerResult reviewer : report.reviewers()) {
      if (!reviewer.unread().isEmpty()) {
        String name = reviewer.name();
        String text =
            "Not counted as a finding, from " + name + ": " + String.join("\n", reviewer.unread());
        caveats.add(new ReportCaveat("review-unread", "review-unread-" + name, text, false));
      }
    }
    return caveats;
  }

  /** Where to show what belongs to no file: readers pass over what is outside the change. */
  static Location place(ReviewReport report) {
    String firstFile =
        Stream.concat(report.unreviewed().stream(), report.reviewed().stream())
            .findFirst()
            .orElse(".");
    return report.addedLineNear(Location.NONE).orElse(new Location(firstFile, 1, 1));
  }
}
