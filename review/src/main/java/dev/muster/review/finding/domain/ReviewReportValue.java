package dev.muster.review.finding.domain;

import dev.muster.core.machine.internal.Added;
import java.util.List;
import java.util.Optional;

record ReviewReportValue(
    Verdict verdict,
    String reason,
    Severity failOn,
    List<ReviewerResult> reviewers,
    List<Finding> findings,
    List<String> reviewed,
    List<String> unreviewed,
    List<String> excluded,
    List<Finding.Known> fixed,
    List<Finding.Known> unchecked,
    List<String> notices,
    @Added Optional<String> commit,
    @Added Optional<AddedLines> added)
    implements ReviewReport {
  @Override
  public Optional<Location> addedLineNear(Location place) {
    return added.flatMap(lines -> lines.near(place));
  }
}
