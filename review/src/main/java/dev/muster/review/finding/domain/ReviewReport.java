package dev.muster.review.finding.domain;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** One verdict and one ranked list. Immutable, and equal by value. */
public sealed interface ReviewReport permits ReviewReportValue {
  Verdict verdict();

  /** Why, in a line for a person to read. */
  String reason();

  /** The least severity that trips the gate. */
  Severity failOn();

  /** All of the panel, by name. */
  List<ReviewerResult> reviewers();

  default int okCount() {
    return (int)
        reviewers().stream().filter(reviewer -> reviewer.status() == ReviewerStatus.OK).count();
  }

  /** Whether some reviewers were ok, but not all. */
  default boolean partial() {
    return okCount() > 0 && okCount() < reviewers().size();
  }

  /** The ok reviewers' findings, by severity and then by votes. The dismissed come last. */
  List<Finding> findings();

  /** The findings that count: those that are not dismissed. */
  default List<Finding> openFindings() {
    return findings().stream().filter(finding -> !finding.dismissed()).toList();
  }

  /** The changed files that an ok reviewer reviewed. */
  List<String> reviewed();

  /** The changed files that no ok reviewer reviewed, and that were not excluded. */
  List<String> unreviewed();

  /** The changed files that were left out on purpose. They do not prevent approval. */
  List<String> excluded();

  /** The earlier review's findings that nobody reported again, though their files were reviewed. */
  List<Finding.Known> fixed();

  /** The earlier review's findings that nobody reported again, and nobody was placed to. */
  List<Finding.Known> unchecked();

  /** What else a user should know, such as that a row could not be read. */
  List<String> notices();

  /** The last commit of the change, if that is known. Uncommitted work may have been on top. */
  Optional<String> commit();

  /**
   * For a reader that shows only what is on added lines: one that is nearest to a finding's place,
   * or else the change's first. Empty if the diff is not known, or adds none.
   */
  Optional<Location> addedLineNear(Location place);

  /**
   * This report once a user has dismissed some of its findings, with the verdict that the others
   * give. Each is known by its fingerprint, and still counts if it is more severe here.
   */
  ReviewReport dismissing(Collection<Finding.Known> dismissed);
}
