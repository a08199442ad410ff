package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.git.internal.ChangedFile;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.git.internal.TreeChanges;
import java.nio.file.Path;
import java.util.List;

/**
 * Checks the commits that an agent or a person made in a worktree by the rule for our own. Every
 * call blocks.
 *
 * @param index one that may be overwritten
 */
record ForeignCommits(Git git, LeftOutFiles leftOut, PrivateIndex index) {
  static PrivateIndex indexIn(Path scratch) {
    return new PrivateIndex(scratch.resolve("kept-index"));
  }

  /** Those that are in the history of one commit and not of another. */
  List<String> between(String base, String head) {
    return git.run("rev-list", base + ".." + head, "--").text().lines().toList();
  }

  List<GitPath> added(List<String> commits) {
    return new TreeChanges(git)
        .in(commits).stream()
            .filter(TreeChanges.Entry::isNew)
            .map(TreeChanges.Entry::path)
            .toList();
  }

  /** Whether none has a file that we would leave out, or a secret in its message. */
  boolean areAcceptable(List<String> commits) {
    return areAcceptable(commits, true);
  }

  boolean holdNoSecret(List<String> commits) {
    return areAcceptable(commits, false);
  }

  private boolean areAcceptable(List<String> commits, boolean localFilesCount) {
    if (commits.isEmpty()) {
      return true;
    }
    TreeChanges changes = new TreeChanges(git);
    String messages =
        git.runWithInput(
                (String.join("\n", commits) + "\n").getBytes(UTF_8),
                "log",
                "--stdin",
                "--no-walk",
                "--no-show-signature",
                "--format=%B")
            .text();
    return leftOut.secrets().rule().mask(messages).equals(messages)
        && changes
            .matching(
                changes.in(commits),
                file ->
                    leftOut
                        .reason(file)
                        .filter(reason -> localFilesCount || reason != LeftOutFiles.Reason.LOCAL)
                        .isPresent())
            .isEmpty();
  }

  /**
   * A commit that may go on a branch: this one, or else one on the base with all else that it has.
   */
  String madeAcceptable(String base, String head) {
    if (areAcceptable(between(base, head))) {
      return head;
    }
    TreeChanges changes = new TreeChanges(git);
    String tree =
        TreeChanges.edit(
            git.withIndex(index),
            head + "^{tree}",
            TreeChanges.undoing(changes.matching(changes.between(base, head), this::isLeftOut)));
    return GitCommands.commitTree(
        git, tree, "Keep some commits' work, less what stays off branches\n", base);
  }

  private boolean isLeftOut(ChangedFile file) {
    return leftOut.reason(file).isPresent();
  }
}
