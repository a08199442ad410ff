package dev.muster.orchestration.workspace.internal;

import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.PrivateIndex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Sees that a branch's change has landed without its commits: squashed, rebased, or applied to the
 * user's files. It has if merging the branch into something of the user's would change nothing.
 * Writes nothing in the repository. Blocks.
 */
record LandedChanges(UserRepository repository) {
  private static final int MOST_COMMITS = 50;
  private static final int MOST_PATHS = 200;

  boolean include(String ref) throws IOException {
    Git.Output fork = repository.git().attempt("merge-base", "HEAD", ref);
    List<GitPath> paths =
        fork.succeeded()
            ? repository
                .git()
                .run("diff-tree", "-r", "-z", "--name-only", "--no-renames", fork.text(), ref)
                .paths()
            : List.of();
    // A change that comes to nothing is in every commit, but its steps are not.
    if (paths.isEmpty()) {
      return false;
    }
    try (TempFolder scratch = TempFolder.in(TempFolder.systemFolder(), "muster-clean-")) {
      Git git =
          withoutMergeDrivers(
                  UserRepository.writingObjectsTo(
                      repository.git(), scratch.path().resolve("objects")))
              .asMuster()
              .with("GIT_LITERAL_PATHSPECS", "1")
              .withIndex(new PrivateIndex(scratch.path().resolve("index")));
      return Stream.concat(Stream.of("HEAD", workTree(git, paths)), touching(git, ref, paths))
          .anyMatch(commit -> holds(git, commit, ref));
    }
  }

  /** One that keeps the user's side would make any change seem to have landed. */
  private static Git withoutMergeDrivers(Git git) {
    Git plain = git;
    for (String key :
        git.attempt("config", "--name-only", "--get-regexp", "^merge\\..*\\.driver$")
            .text()
            .lines()
            .toList()) {
      plain = plain.setting(key, "false");
    }
    return plain;
  }

  /** {@code HEAD}, with these files as the user has them. */
  private static String workTree(Git git, List<GitPath> paths) {
    git.run("read-tree", "HEAD");
    git.attempt(
        GitPath.join(paths), "update-index", "--add", "--remove", "--replace", "-z", "--stdin");
    String tree = git.run("write-tree", "--missing-ok").text();
    return GitCommands.commitTree(git, tree, "Files\n", "HEAD");
  }

  /** The user's commits to these files. One may hold the change though a later one edits it. */
  private static Stream<String> touching(Git git, String ref, List<GitPath> paths) {
    List<String> words =
        new ArrayList<>(
            List.of(
                "rev-list",
                "--max-count=" + MOST_COMMITS,
                "--exclude=muster/*",
                "--branches",
                "--exclude=*/muster/*",
                "--remotes",
                "--not",
                ref,
                "--"));
    paths.stream().limit(MOST_PATHS).map(GitPath::toString).forEach(words::add);
    return git.run(words.toArray(String[]::new)).text().lines();
  }

  private static boolean holds(Git git, String commit, String ref) {
    Git.Output merged = git.attempt("merge-tree", "--write-tree", commit, ref);
    return merged.succeeded() && merged.text().equals(GitCommands.treeOf(git, commit));
  }
}
