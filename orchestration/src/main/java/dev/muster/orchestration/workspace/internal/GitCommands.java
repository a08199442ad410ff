package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.git.internal.Git;
import dev.muster.orchestration.workspace.domain.Snapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The small commands on commits and branches that workspaces and fleets share. All block. */
public final class GitCommands {
  private GitCommands() {}

  public static String ref(String branch) {
    return "refs/heads/" + branch;
  }

  /** Of a snapshot that was committed, as a worktree's is. */
  public static String commitOf(Snapshot snapshot) {
    return snapshot.commit().orElseThrow();
  }

  public static Snapshot snapshotOf(Git git, String commit) {
    return new Snapshot(treeOf(git, commit), Optional.of(commit));
  }

  public static String treeOf(Git git, String commit) {
    return git.run("rev-parse", commit + "^{tree}").text();
  }

  /** Makes a commit, and moves no branch. */
  public static String commitTree(Git git, String tree, String message, String... parents) {
    List<String> words = new ArrayList<>(List.of("commit-tree", "--no-gpg-sign", tree));
    Stream.of(parents).forEach(parent -> words.addAll(List.of("-p", parent)));
    return git.runWithInput(message.getBytes(UTF_8), words.toArray(String[]::new)).text();
  }

  public static boolean hasCommit(Git git, String commit) {
    return git.attempt("cat-file", "-e", commit + "^{commit}").succeeded();
  }

  static boolean hasBranch(Git git, String branch) {
    return git.attempt("show-ref", "--verify", "--quiet", ref(branch)).succeeded();
  }

  static boolean isAncestor(Git git, String earlier, String later) {
    return git.attempt("merge-base", "--is-ancestor", earlier, later).succeeded();
  }

  /** The branches whose names match a glob, or lie under a prefix that ends in a slash. */
  public static List<String> branches(Git git, String pattern) {
    return git.run("for-each-ref", "--format=%(refname:lstrip=2)", ref(pattern))
        .text()
        .lines()
        .toList();
  }

  /** Whatever it holds. Forced twice, since git locks a worktree while it adds it. */
  public static void removeWorktree(Git git, Path folder) {
    git.attempt("worktree", "remove", "--force", "--force", folder.toString());
  }
}
