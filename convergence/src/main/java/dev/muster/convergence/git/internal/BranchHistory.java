package dev.muster.convergence.git.internal;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * How a worktree's history stands to the base.
 *
 * @param heads its head, and in the middle of a merge also what is being merged
 * @param tips the base's
 * @param fork their merge-base
 * @param ownCommits the commits that the base lacks
 */
record BranchHistory(List<String> heads, List<String> tips, String fork, Set<String> ownCommits) {
  /** The history of a commit of ours whose parents are these heads. */
  static BranchHistory of(Git git, String commit, List<String> heads, List<String> tips) {
    if (heads.size() == 1 && tips.contains(heads.get(0))) {
      return new BranchHistory(heads, tips, heads.get(0), Set.of());
    }
    Set<String> ownCommits = new HashSet<>();
    List<String> boundary = new ArrayList<>();
    // From the heads, since our commit's date would mislead the walk.
    List<String> range =
        Stream.concat(heads.stream(), tips.stream().map(tip -> "^" + tip)).toList();
    for (String line :
        git.runWithInput(GitPathLists.join(range, '\n'), "rev-list", "--boundary", "--stdin")
            .text()
            .lines()
            .toList()) {
      if (line.startsWith("-")) {
        boundary.add(line.substring(1));
      } else {
        ownCommits.add(line);
      }
    }
    String fork;
    if (heads.size() == 1 && boundary.size() <= 1 && ownCommits.isEmpty() == boundary.isEmpty()) {
      fork = ownCommits.isEmpty() ? heads.get(0) : boundary.get(0);
    } else {
      fork = mergeBase(git, commit, tips, "it has no commit in common with the base");
    }
    return new BranchHistory(heads, tips, fork, ownCommits);
  }

  static String mergeBase(Git git, String commit, List<String> others, String ifNone) {
    Git.Output found =
        git.attempt(
            Stream.concat(Stream.of("merge-base", commit), others.stream()).toArray(String[]::new));
    if (found.succeeded()) {
      return found.text();
    }
    if (!found.errors().isEmpty()) {
      throw new MusterException("git merge-base failed: " + found.errors());
    }
    boolean shallow = git.run("rev-parse", "--is-shallow-repository").text().equals("true");
    throw new MusterException(
        ifNone + (shallow ? "; the history is shallow, so fetch more of it" : ""));
  }

  /** Whether one is built on the other's work. */
  boolean sharesWorkWith(BranchHistory other) {
    return !Collections.disjoint(ownCommits, other.ownCommits);
  }
}
