package dev.muster.core.guard.internal;

import dev.muster.core.git.internal.Git;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Where a work tree's {@code HEAD} was before a turn. Every method blocks.
 *
 * @param ref its branch, or {@code HEAD} if it was on none
 */
record HeadPosition(String commit, String ref) {
  /** Empty if there is no commit yet. */
  static Optional<HeadPosition> of(Git git) {
    return git.position().flatMap(HeadPosition::parse);
  }

  static Optional<HeadPosition> parse(String text) {
    return Optional.of(text.split(" ", -1))
        .filter(words -> words.length == 2)
        .map(words -> new HeadPosition(words[0], words[1]));
  }

  String text() {
    return commit + " " + ref;
  }

  /**
   * Moves {@code HEAD} and its branch back, and no file.
   *
   * @param byAgent whether a commit that was made at this time, to the second, is the agent's
   * @return the last of the commits that were dropped, if there were any and all were the agent's
   */
  Optional<String> dropCommits(Git git, Predicate<Instant> byAgent) {
    if (of(git).equals(Optional.of(this))) {
      return Optional.empty();
    }
    List<String[]> made =
        git.attempt(
                "rev-list", "--timestamp", "--max-count=1000", "HEAD", ref, "--not", commit, "--")
            .text()
            .lines()
            .map(line -> line.split(" ", -1))
            .toList();
    if (made.isEmpty()
        || !made.stream()
            .allMatch(one -> byAgent.test(Instant.ofEpochSecond(Long.parseLong(one[0]))))) {
      return Optional.empty();
    }
    git.asMuster().run("update-ref", "--no-deref", "-m", "muster: take back", ref, commit);
    if (!ref.equals("HEAD")) {
      git.run("symbolic-ref", "HEAD", ref);
    }
    return Optional.of(made.get(0)[1]);
  }
}
