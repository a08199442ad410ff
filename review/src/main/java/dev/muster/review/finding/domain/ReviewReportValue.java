package dev.muster.review.finding.domain;

import dev.muster.core.machine.internal.Added;
import java.util.Collection;
import java.util.Comparator;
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
    @Added Optional<AddedLines> added,
    @Added Optional<Integer> quorum,
    @Added Optional<String> unfinished)
    implements ReviewReport {
  @Override
  public Optional<Location> addedLineNear(Location place) {
    return added.flatMap(lines -> lines.near(place));
  }

  @Override
  public ReviewReport dismissing(Collection<Finding.Known> dismissed) {
    List<Finding> marked = findings.stream().map(finding -> mark(finding, dismissed)).toList();
    if (marked.equals(findings)) {
      return this;
    }
    VerdictRules.Decision decision =
        new VerdictRules(failOn, quorum.stream().mapToInt(n -> n).findAny(), unfinished)
            .decide(reviewers, marked, unreviewed);
    // Findings have no say in any other verdict, and an older report lacks the rules that gave it.
    boolean blocked = verdict == Verdict.CHANGES_REQUESTED;
    return new ReviewReportValue(
        blocked ? decision.verdict() : verdict,
        blocked ? decision.reason() : reason,
        failOn,
        reviewers,
        marked.stream().sorted(Comparator.comparing(Finding::dismissed)).toList(),
        reviewed,
        unreviewed,
        excluded,
        fixed,
        unchecked,
        notices,
        commit,
        added,
        quorum,
        unfinished);
  }

  private static Finding mark(Finding finding, Collection<Finding.Known> dismissed) {
    return dismissed.stream()
            .filter(known -> known.fingerprint().equals(finding.fingerprint()))
            .anyMatch(known -> known.severity().isAtLeast(finding.severity()))
        ? ((FindingValue) finding).asDismissed()
        : finding;
  }
}
