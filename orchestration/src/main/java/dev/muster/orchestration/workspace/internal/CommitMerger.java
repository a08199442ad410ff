package dev.muster.orchestration.workspace.internal;

import static dev.muster.orchestration.workspace.internal.GitCommands.commitOf;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.workspace.domain.MergeConflict;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Git's own merge, done among objects alone: no index, file or ref is touched. */
record CommitMerger(Git git) {
  /**
   * @param tree with markers in the files that conflict
   * @param conflicts may be empty though it is not clean, as when a folder was moved two ways
   */
  record Result(String tree, boolean clean, List<GitPath> conflicts) {
    List<String> names() {
      return conflicts.isEmpty()
          ? List.of("(a folder that was moved)")
          : conflicts.stream().map(GitPath::toString).toList();
    }
  }

  /** The later of the two, if it holds all of the other. */
  Optional<Snapshot> later(Snapshot one, Snapshot other) {
    String base =
        one.equals(other)
            ? commitOf(one)
            : git.run("merge-base", commitOf(one), commitOf(other)).text();
    return base.equals(commitOf(one))
        ? Optional.of(other)
        : Optional.of(one).filter(ahead -> base.equals(commitOf(other)));
  }

  Result merge(Snapshot ours, Snapshot theirs) {
    Git.Output merged =
        git.attempt(
            "merge-tree",
            "--write-tree",
            "-z",
            "--name-only",
            "--no-messages",
            commitOf(ours),
            commitOf(theirs));
    List<GitPath> fields = merged.paths();
    if (fields.isEmpty()) {
      throw new MusterException("git merge-tree failed: " + merged.errors());
    }
    return new Result(fields.get(0).raw(), merged.succeeded(), fields.subList(1, fields.size()));
  }

  Snapshot join(String tree, Snapshot first, Snapshot second, String message) {
    return new Snapshot(
        tree,
        Optional.of(GitCommands.commitTree(git, tree, message, commitOf(first), commitOf(second))));
  }

  /** For a merge: the subject, and a list of the latest commits that it brings in. */
  String message(String subject, Snapshot ours, Snapshot theirs) {
    String brought = log("- %<(70,trunc)%s", 20, theirs, ours).replaceAll("(?m) +$", "");
    return subject + (brought.isEmpty() ? "\n" : "\n\n" + brought + "\n");
  }

  /** The body of a merge that takes the place of the commits in which its conflict was resolved. */
  String reportsSince(MergeConflict conflict, Snapshot resolved) {
    String reports = log("%B", 3, resolved, conflict.own(), conflict.landed()).strip();
    return "\nThey were in "
        + Excerpts.some(conflict.files())
        + ".\n"
        + (reports.isEmpty() ? "" : "\n" + reports + "\n");
  }

  private String log(String format, int most, Snapshot tip, Snapshot... without) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "rev-list",
                "--no-merges",
                "--reverse",
                "--no-commit-header",
                "--encoding=UTF-8",
                "--max-count=" + most,
                "--format=" + format,
                commitOf(tip)));
    Stream.of(without).forEach(known -> words.add("^" + commitOf(known)));
    words.add("--");
    return git.run(words.toArray(String[]::new)).text();
  }

  /** What keeps a tree from being the resolution of a conflict; nothing if it is. */
  List<String> problems(MergeConflict conflict, String tree, boolean oneSideMeant) {
    String own = conflict.own().state();
    // The markers name the two commits, which tells them from any that a file is meant to hold.
    Set<GitPath> marked =
        differing(
            own,
            tree,
            "--text",
            "-G^(<{7,} "
                + commitOf(conflict.own())
                + "|>{7,} "
                + commitOf(conflict.landed())
                + ")");
    List<String> problems = new ArrayList<>();
    marked.forEach(path -> problems.add(path + " still has conflict markers"));

    Result merged = merge(conflict.own(), conflict.landed());
    Set<GitPath> notOwn = differing(own, tree);
    Set<GitPath> notLanded = differing(conflict.landed().state(), tree);
    Set<GitPath> touched = new LinkedHashSet<>(merged.conflicts());
    touched.addAll(differing(own, merged.tree()));
    if (oneSideMeant) {
      // That word covers the files that conflicted, and no other.
      merged.conflicts().forEach(touched::remove);
    }
    for (GitPath path : touched) {
      if (notLanded.contains(path) && !notOwn.contains(path)) {
        problems.add(path + " is as you had it, which drops their change");
      } else if (notOwn.contains(path)
          && !notLanded.contains(path)
          && merged.conflicts().contains(path)) {
        problems.add(path + " is as they had it, which drops your change");
      }
    }
    return problems;
  }

  private Set<GitPath> differing(String from, String to, String... options) {
    List<String> words =
        new ArrayList<>(
            List.of("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--no-textconv"));
    words.addAll(List.of(options));
    words.addAll(List.of(from, to));
    return new LinkedHashSet<>(git.run(words.toArray(String[]::new)).paths());
  }
}
