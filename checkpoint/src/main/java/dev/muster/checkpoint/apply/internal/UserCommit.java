package dev.muster.checkpoint.apply.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.internal.Failures;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.process.internal.Environments;
import dev.muster.core.process.internal.Orphans;
import dev.muster.core.process.internal.OutputCapture;
import dev.muster.core.process.internal.ProcessTree;
import dev.muster.core.process.internal.Programs;
import dev.muster.core.text.internal.Excerpts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * The commit that ends an apply, and is its point of no return. The timeline stores it, so that
 * after a crash anyone can tell whether it was made, and bring the index up to it. Every call
 * blocks.
 *
 * @param parent what {@code HEAD} must be
 * @param indexBefore the tree of the user's index
 * @param indexAfter that tree with the change in it
 */
public record UserCommit(String parent, String tree, String indexBefore, String indexAfter) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(30);
  private static final int INDEX_TRIES = 20;

  /** With the letters by which {@code git ls-files -v} shows each. */
  private static final Map<String, String> FLAGS =
      Map.of("--skip-worktree", "Ss", "--assume-unchanged", "hs");

  /**
   * Commits from an index of our own, so that nothing which the user has staged gets in.
   *
   * @param id the apply's
   * @param checkCancelled throws if the wait for hooks is to be given up
   * @throws MusterException if git or a hook refuses; the commit may have been made even so
   */
  public void make(Path root, String id, String message, Runnable checkCancelled) {
    Git git = Git.find(root);
    if (!git.run("rev-parse", "HEAD").text().equals(parent)) {
      throw new MusterException("HEAD moved while the change was being applied");
    }
    try (TempFolder temp = TempFolder.in(TempFolder.systemFolder(), "muster-commit-")) {
      PrivateIndex index = new PrivateIndex(temp.path().resolve("index"));
      index.copyFrom(
          Path.of(git.run("rev-parse", "--path-format=absolute", "--git-path", "index").text()));
      git.withIndex(index).run("read-tree", "--reset", "-i", tree);
      Path text = Files.write(temp.path().resolve("message"), message.getBytes(UTF_8));
      commit(root, id, index, text, checkCancelled);
    } catch (IOException e) {
      throw new MusterException("git commit could not be run: " + Failures.describe(e), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MusterException("git commit was interrupted", e);
    }
    updateIndex(git, find(root, id).orElse("HEAD"));
  }

  /** Not through {@link Git}, which turns off the user's identity, hooks and signing. */
  private static void commit(
      Path root, String id, PrivateIndex index, Path message, Runnable checkCancelled)
      throws IOException, InterruptedException {
    Map<String, String> environment = Environments.inherited();
    environment.put("GIT_INDEX_FILE", index.file().toString());
    environment.put("GIT_REFLOG_ACTION", action(id));
    environment.put(marker(root, id), "1");
    List<String> words =
        List.of(
            "-c",
            "core.logAllRefUpdates=true",
            "-c",
            "i18n.commitEncoding=UTF-8",
            "commit",
            "--quiet",
            "--cleanup=whitespace",
            "--file=" + message);
    ProcessTree tree =
        ProcessTree.start(
            Programs.find("git", environment).orElseThrow(), words, root, environment);
    Process process = tree.process();
    try {
      OutputCapture.head(process.getInputStream(), 0, "muster-git-output");
      // Git passes on all that a hook prints as its own errors.
      OutputCapture said = OutputCapture.tail(process.getErrorStream(), 2000, "muster-git-errors");
      process.getOutputStream().close();
      for (long waited = 0; !process.waitFor(1, TimeUnit.SECONDS); waited++) {
        checkCancelled.run();
        if (waited > TIME_LIMIT.toSeconds()) {
          throw new MusterException("git commit took longer than " + Excerpts.duration(TIME_LIMIT));
        }
      }
      if (process.exitValue() != 0) {
        said.join(Duration.ofSeconds(1));
        String why = Excerpts.withoutColours(said.text()).strip();
        throw new MusterException(
            "git or one of your hooks refused the commit: "
                + (why.isEmpty() ? "exit code " + process.exitValue() : why));
      }
    } finally {
      if (process.isAlive()) {
        tree.end(Duration.ofSeconds(1));
      }
    }
  }

  /** Ends a git that is still at it, and then finishes the commit if it was made, and says so. */
  public boolean finishIfMade(Path root, String id) {
    Orphans.endMarked(marker(root, id));
    Optional<String> made = find(root, id);
    made.ifPresent(commit -> updateIndex(Git.find(root), commit));
    return made.isPresent();
  }

  /** By the reflog, since a hook may change a commit's tree and its message. */
  public Optional<String> find(Path root, String id) {
    return Git.find(root)
        .run(
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--format=%H",
            "--fixed-strings",
            "--grep-reflog=" + action(id),
            "HEAD",
            "--")
        .text()
        .lines()
        // A hook that stashes leaves such an entry too.
        .filter(commit -> !commit.equals(parent))
        .findFirst();
  }

  private void updateIndex(Git git, String commit) {
    replaceEntries(git, indexBefore, TreeEntry.between(git, indexBefore, indexAfter, false));
    // Without what a hook put in the commit, the user's next one would take that out again.
    String made = git.run("rev-parse", commit + "^{tree}").text();
    replaceEntries(
        git, indexAfter, TreeMerge.of(git, tree, indexAfter, made).since(git, indexAfter));
    git.attempt("update-index", "-q", "--refresh");
  }

  /** Makes these changes of a tree in the index, but for the paths that differ from that tree. */
  private static void replaceEntries(Git git, String from, List<TreeEntry> changes) {
    Set<GitPath> staged =
        Set.copyOf(
            git.run("diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z", from)
                .paths());
    List<TreeEntry> made = Immutable.without(changes, entry -> staged.contains(entry.path()));
    if (made.isEmpty()) {
      return;
    }
    Set<GitPath> kept =
        made.stream()
            .filter(entry -> !TreeEntry.isAbsent(entry.after()))
            .map(TreeEntry::path)
            .collect(Collectors.toSet());
    List<GitPath> flags = git.run("ls-files", "-z", "-v").paths();
    update(
        git,
        made.stream().map(TreeEntry::indexInfo).toList(),
        "update-index",
        "-z",
        "--index-info");
    // A new entry loses the flags with which users keep their own edits out of commits.
    for (Map.Entry<String, String> flag : FLAGS.entrySet()) {
      List<GitPath> had =
          flags.stream()
              .filter(entry -> flag.getValue().indexOf(entry.raw().charAt(0)) >= 0)
              .map(entry -> new GitPath(entry.raw().substring(2)))
              .filter(kept::contains)
              .toList();
      update(git, had, "update-index", flag.getKey(), "-z", "--stdin");
    }
  }

  /** An IDE's git status takes the index's lock for a moment after every commit. */
  private static void update(Git git, List<GitPath> entries, String... words) {
    for (int tries = 1; !entries.isEmpty(); tries++) {
      Git.Output updated = git.attempt(GitPath.join(entries), words);
      if (updated.succeeded()) {
        return;
      }
      if (tries == INDEX_TRIES) {
        throw new MusterException(
            "the commit was made, and the index could not be updated: " + updated.errors());
      }
    }
  }

  private static String action(String id) {
    return "commit (muster apply " + id + ")";
  }

  private static String marker(Path root, String id) {
    return Orphans.markerFor(root.resolve(".git").resolve(Digests.hex(id, 8)));
  }
}
