package dev.muster.review.finding.domain;

import dev.muster.review.finding.internal.domain.ParsedAnswer;
import dev.muster.review.finding.internal.domain.UnreadWords;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Decides a review's verdict.
 *
 * @param quorum how many reviewers must be ok for approval; empty for all of them
 * @param unfinished why the review did not run its course, if it did not
 */
record VerdictRules(Severity failOn, OptionalInt quorum, Optional<String> unfinished) {
  record Decision(Verdict verdict, String reason) {}

  /** Throws {@link IllegalArgumentException} if a panel of this size could never approve. */
  void check(int panel) {
    if (needed(panel) > panel) {
      throw new IllegalArgumentException(
          "the quorum is "
              + needed(panel)
              + " but the panel has "
              + panel
              + "; lower the quorum or add reviewers");
    }
  }

  /**
   * The first rule that applies wins.
   *
   * @param findings with the dismissed, which are only counted
   * @param unreviewed the changed files that are neither reviewed nor excluded
   */
  Decision decide(List<ReviewerResult> reviewers, List<Finding> findings, List<String> unreviewed) {
    List<Finding> open = findings.stream().filter(finding -> !finding.dismissed()).toList();
    int dismissed = findings.size() - open.size();
    Decision decision = firstRule(reviewers, open, unreviewed);
    return dismissed == 0
        ? decision
        : new Decision(decision.verdict(), decision.reason() + " (" + dismissed + " dismissed)");
  }

  private Decision firstRule(
      List<ReviewerResult> reviewers, List<Finding> findings, List<String> unreviewed) {
    long blocking =
        findings.stream().filter(finding -> finding.severity().isAtLeast(failOn)).count();
    if (blocking > 0) {
      return new Decision(
          Verdict.CHANGES_REQUESTED, count(blocking, "finding") + " at or above " + failOn);
    }
    long ok = okCount(reviewers);
    String some = ok + " of " + reviewers.size() + " reviewers";
    if (unfinished.isPresent()) {
      return incomplete(unfinished.get());
    }
    if (ok == 0) {
      return incomplete("no reviewer was ok");
    }
    if (ok < needed(reviewers.size())) {
      return incomplete(
          "only "
              + some
              + " finished ok, and "
              + (quorum.isPresent() ? "the quorum is " + quorum.getAsInt() : "approval needs all"));
    }
    if (!unreviewed.isEmpty()) {
      return incomplete(count(unreviewed.size(), "changed file") + " went unreviewed");
    }
    List<String> objectors = mayObject(reviewers);
    if (!objectors.isEmpty()) {
      return incomplete(
          "unread words from "
              + String.join(", ", objectors)
              + " may be a finding at or above "
              + failOn);
    }
    return new Decision(
        Verdict.APPROVE,
        "no finding at or above "
            + failOn
            + (ok < reviewers.size() ? ", from the " + some + " that finished ok" : ""));
  }

  /** Whether enough reviewers were heard in full for their silence about a finding to count. */
  boolean heardEnough(List<ReviewerResult> reviewers) {
    return okCount(reviewers) >= needed(reviewers.size()) && mayObject(reviewers).isEmpty();
  }

  /** A notice for each reviewer with words that were not read as findings. */
  static List<String> notices(List<ReviewerResult> reviewers) {
    return reviewers.stream()
        .filter(reviewer -> !reviewer.unread().isEmpty())
        .map(
            reviewer ->
                (reviewer.unread().size() == ParsedAnswer.MAX_UNREAD ? "at least " : "")
                    + count(reviewer.unread().size(), "passage")
                    + " from "
                    + reviewer.name()
                    + " did not count as a finding")
        .toList();
  }

  /** Whatever their status: what a reviewer said before it failed is no less likely to be true. */
  private List<String> mayObject(List<ReviewerResult> reviewers) {
    return reviewers.stream()
        .filter(reviewer -> UnreadWords.mayReach(blockingWords(reviewer), failOn))
        .map(ReviewerResult::name)
        .toList();
  }

  private static List<String> blockingWords(ReviewerResult reviewer) {
    return reviewer.unread().stream().filter(text -> !reviewer.asides().contains(text)).toList();
  }

  private int needed(int panel) {
    return quorum.orElse(Math.max(1, panel));
  }

  private static long okCount(List<ReviewerResult> reviewers) {
    return reviewers.stream().filter(reviewer -> reviewer.status() == ReviewerStatus.OK).count();
  }

  private static Decision incomplete(String reason) {
    return new Decision(Verdict.INCOMPLETE, reason);
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
