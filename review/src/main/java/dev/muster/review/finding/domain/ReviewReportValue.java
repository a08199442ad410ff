package dev.muster.review.finding.domain;

import java.util.List;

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
    List<String> notices)
    implements ReviewReport {}
