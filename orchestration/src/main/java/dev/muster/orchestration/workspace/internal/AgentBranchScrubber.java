package dev.muster.orchestration.workspace.internal;

import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.ListedWorktree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Takes secrets off the other branches that an agent commits to from our worktree. The log of the
 * worktree's {@code HEAD} tells which commits were made there. A branch that has moved on
 * elsewhere, or that is checked out, is somebody else's and is only named. Every call blocks.
 */
final class AgentBranchScrubber {
  private final Git git;
  private final Path log;
  private final ForeignCommits commits;
  private final Consumer<String> notices;
  private final Set<String> visited = new HashSet<>();
  private final Set<String> checked = new HashSet<>();

  /** Oldest first. */
  private final List<String> withSecrets = new ArrayList<>();

  private long sizeRead = -1;

  AgentBranchScrubber(Worktree.Handle worktree, ForeignCommits commits, Consumer<String> notices) {
    this.git = worktree.git();
    this.log = worktree.gitDir().resolve("logs").resolve("HEAD");
    this.commits = commits;
    this.notices = notices;
  }

  /**
   * @param saved the commit of the save that has just been made
   */
  void removeSecrets(String saved) {
    readLog(saved);
    for (String commit : withSecrets) {
      git.run(
              "for-each-ref",
              "--format=%(objectname) %(refname)",
              "--contains",
              commit,
              "refs/heads/")
          .text()
          .lines()
          .map(line -> line.split(" ", 2))
          .forEach(branch -> rewrite(branch[1], branch[0], commit, saved));
    }
  }

  private void readLog(String saved) {
    long size = sizeOfLog();
    if (size >= 0 && size == sizeRead) {
      return;
    }
    List<String> entries =
        git.attempt("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
            .text()
            .lines()
            .toList();
    for (int i = entries.size() - 1; i >= 0; i--) {
      String[] entry = entries.get(i).split(" ", 2);
      visited.add(entry[0]);
      if (entry[1].matches(
              "commit.*|cherry-pick: .*|revert: .*|rebase.*\\((pick|squash|fixup|reword|continue)\\).*")
          && !checked.contains(entry[0])) {
        if (!GitCommands.isAncestor(git, entry[0], saved)
            && !commits.holdNoSecret(List.of(entry[0]))) {
          withSecrets.add(entry[0]);
        }
        checked.add(entry[0]);
      }
    }
    sizeRead = size;
  }

  /** Negative if git keeps the log elsewhere, as it does with a reftable. */
  private long sizeOfLog() {
    try {
      return Files.size(log);
    } catch (IOException none) {
      return -1;
    }
  }

  private void rewrite(String ref, String tip, String commit, String saved) {
    String name = ref.substring("refs/heads/".length());
    if (!visited.contains(tip)
        || ListedWorktree.all(git).stream().anyMatch(any -> any.ref().equals(Optional.of(ref)))) {
      notices.accept(
          "the branch " + name + " has a secret that an agent committed; do not push it");
      return;
    }
    Git.Output parent = git.attempt("rev-parse", "--verify", "--quiet", commit + "^");
    String scrubbed = commits.madeAcceptable(parent.succeeded() ? parent.text() : saved, tip);
    git.run("update-ref", "-m", "muster: remove a secret", ref, scrubbed, tip);
    visited.add(scrubbed);
    notices.accept(
        "an agent committed a secret to the branch "
            + name
            + ", which now has that work without it");
  }
}
