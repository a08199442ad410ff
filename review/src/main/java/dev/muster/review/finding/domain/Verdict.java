package dev.muster.review.finding.domain;

import java.util.Locale;

/** What a review comes to. Only {@link #APPROVE} is a pass. */
public enum Verdict {
  /** Enough reviewers were ok, every file was reviewed or excluded, and nothing trips the gate. */
  APPROVE,
  /** An ok reviewer's finding trips the gate. */
  CHANGES_REQUESTED,
  /** No finding trips the gate, but too few reviewers were ok, or the review has a gap. */
  INCOMPLETE;

  /** The name in lower case, as reports write it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
