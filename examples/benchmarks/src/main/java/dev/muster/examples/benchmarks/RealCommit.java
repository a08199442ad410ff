package dev.muster.examples.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * A commit that changes a source file and passes the check.
 *
 * @param passesEarlierTests whether it also passes with its parent's tests in place of its own
 * @param timeLimit for the check of anything that is made from it, which may loop for ever
 */
record RealCommit(String id, String parent, boolean passesEarlierTests, Duration timeLimit) {
  private static final Duration FIRST_TIME_LIMIT = Duration.ofMinutes(2);

  /** Empty if it is not such a commit. */
  static Optional<RealCommit> examine(CheckedClone clone, String id)
      throws IOException, InterruptedException {
    String parent = clone.git.run("rev-parse", id + "^");
    if (clone.changed(parent, id).stream().noneMatch(CheckedClone::isSource)) {
      return Optional.empty();
    }
    CheckedClone.Ran own = clone.check(id, FIRST_TIME_LIMIT);
    if (!own.passed()) {
      return Optional.empty();
    }
    Duration limit = own.took().multipliedBy(5).plusSeconds(2);
    String earlier = clone.withTestsOf(id, parent);
    return Optional.of(
        new RealCommit(
            id, parent, earlier.equals(id) || clone.check(earlier, limit).passed(), limit));
  }
}
