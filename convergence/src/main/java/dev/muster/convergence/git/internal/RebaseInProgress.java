package dev.muster.convergence.git.internal;

import dev.muster.core.git.internal.Git;
import dev.muster.core.machine.internal.Immutable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The work that a rebase under way has set aside, and will put back.
 *
 * @param commits a line for each, as {@code git diff-tree --stdin} takes it; none if no rebase is
 *     under way
 */
record RebaseInProgress(List<String> commits) {
  static final RebaseInProgress NONE = new RebaseInProgress(List.of());

  private static final Pattern STEP = Pattern.compile("[a-z]+(?: -[cC])? ([0-9a-f]{40,64})\\b");

  /** It reads a few small files, and starts no git. */
  static RebaseInProgress in(Path gitFolder) {
    Path merge = gitFolder.resolve("rebase-merge");
    Path apply = gitFolder.resolve("rebase-apply");
    // Git names the commit at which it has stopped, whose changes are then in the files.
    Optional<String> stoppedAt = id(gitFolder.resolve("REBASE_HEAD"));
    List<String> commits = new ArrayList<>();
    if (Files.isDirectory(merge)) {
      List<String> steps =
          new ArrayList<>(GitStateStamps.text(merge.resolve("git-rebase-todo")).lines().toList());
      if (stoppedAt.isEmpty()) {
        steps.addAll(
            Immutable.last(GitStateStamps.text(merge.resolve("done")).lines().toList(), 1));
      }
      steps.stream()
          .map(STEP::matcher)
          .filter(Matcher::lookingAt)
          .forEach(step -> commits.add(step.group(1)));
      id(merge.resolve("autostash")).ifPresent(commits::add);
    } else if (Files.isDirectory(apply)) {
      stoppedAt
          .or(() -> id(apply.resolve("onto")))
          .flatMap(from -> id(apply.resolve("orig-head")).map(tip -> tip + " " + from))
          .ifPresent(commits::add);
      id(apply.resolve("autostash")).ifPresent(commits::add);
    }
    return new RebaseInProgress(commits);
  }

  /** The files that this work changes. */
  List<String> paths(Git git) {
    return commits.isEmpty()
        ? List.of()
        : GitPathLists.split(
            git.runWithInput(
                GitPathLists.join(commits, '\n'),
                "diff-tree",
                "--stdin",
                "-r",
                "-m",
                "-z",
                "--name-only",
                "--no-commit-id",
                "--no-renames"));
  }

  private static Optional<String> id(Path file) {
    return Optional.of(GitStateStamps.text(file)).filter(id -> id.matches("[0-9a-f]{40,64}"));
  }
}
