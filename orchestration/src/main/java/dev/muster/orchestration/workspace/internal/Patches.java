package dev.muster.orchestration.workspace.internal;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.workspace.domain.Patch;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the diffs that members are shown: of their own work, or of a change to review. */
record Patches(Git git) {
  private static final String NEXT_FILE = "\ndiff --git ";

  /**
   * @param head the commit that the run began at
   * @param tree what the run began with, which in place holds the uncommitted changes too
   */
  Patch of(Optional<String> given, String head, String tree, int limit) {
    return of(fork(given, head), tree, limit);
  }

  Fork fork(Optional<String> given, String head) {
    String base = given.or(this::defaultBranch).orElse("HEAD");
    return new Fork(base, forkPoint(base, head));
  }

  Patch of(Fork fork, String tree, int limit) {
    Git.Output diff = diff(limit, fork.commit(), tree);
    String text = diff.isCut() ? diff.text() : diff.text() + "\n";
    return new Patch(
        fork.base(),
        fork.commit(),
        diff.isCut() ? text.substring(0, text.lastIndexOf(NEXT_FILE) + 1) : text.stripLeading(),
        !diff.isCut());
  }

  /** A diff that begins with a list of its files, and says so if it is cut. */
  String withSummary(String from, String to, int limit) {
    Git.Output diff = diff(limit, "--stat=120", "--stat-count=200", from, to);
    return diff.isCut()
        ? diff.text()
            + "\n[The diff is cut off here. Read the rest of the files that are listed at its top.]"
        : diff.text();
  }

  private Git.Output diff(int limit, String... rest) {
    Stream<String> command =
        Stream.of(
            "diff-tree",
            "--patch",
            "--find-renames",
            "--no-ext-diff",
            "--no-textconv",
            "--no-color");
    return git.head(limit, Stream.concat(command, Stream.of(rest)).toArray(String[]::new));
  }

  /** Throws a {@link MusterException} if the base is unknown or unrelated. */
  String forkPoint(String base, String head) {
    String named = "the base '" + Excerpts.line(base, 100) + "' ";
    String commit =
        commit(base)
            .orElseThrow(
                () ->
                    new MusterException(
                        named + "names no commit; give a branch, a tag or a commit"));
    Git.Output common = git.attempt("merge-base", commit, head);
    if (!common.succeeded()) {
      throw new MusterException(
          named + "shares no history with HEAD; name another, or fetch more of a shallow clone");
    }
    return common.text();
  }

  private Optional<String> defaultBranch() {
    String remote =
        git.attempt("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD").text();
    return Stream.of(remote, "main", "master", "origin/main", "origin/master")
        .filter(name -> commit(name).isPresent())
        .findFirst();
  }

  private Optional<String> commit(String name) {
    return Optional.of(name)
        .filter(plain -> plain.matches("[^-^\\x00][^\\x00]*"))
        .map(plain -> git.attempt("rev-parse", "--verify", "--quiet", plain + "^{commit}"))
        .filter(Git.Output::succeeded)
        .map(Git.Output::text);
  }
}
