package dev.muster.review.finding.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.core.machine.internal.Preconditions;

/**
 * One problem, in one reviewer's own words: a row of its answer. Any text but the problem may be
 * empty.
 *
 * @param minutes its estimate of the work; 0 if it gave none
 */
public record Remark(
    Severity severity,
    Location location,
    String problem,
    String fix,
    String category,
    int minutes,
    String evidence) {
  public Remark {
    requireNonNull(severity, "severity");
    requireNonNull(location, "location");
    Preconditions.notBlank("the problem", problem);
    requireNonNull(fix, "fix");
    requireNonNull(category, "category");
    requireNonNull(evidence, "evidence");
  }

  /** A remark that only says what is wrong, and where. */
  public static Remark of(Severity severity, Location location, String problem) {
    return new Remark(severity, location, problem, "", "", 0, "");
  }

  Remark at(Location other) {
    return new Remark(severity, other, problem, fix, category, minutes, evidence);
  }
}
