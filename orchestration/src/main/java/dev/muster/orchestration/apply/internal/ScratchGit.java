package dev.muster.orchestration.apply.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.checkpoint.apply.internal.TreeEntry;
import dev.muster.checkpoint.apply.internal.UserCommit;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.core.internal.Failures;
import dev.muster.orchestration.workspace.internal.GitCommands;
import dev.muster.orchestration.workspace.internal.UncheckedIo;
import dev.muster.orchestration.workspace.internal.UserRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes and merges trees in a temporary object store, which reads the repository's and writes
 * nothing to it. Every call blocks.
 *
 * @param git set to that store
 */
record ScratchGit(Git git, TempFolder temp) implements AutoCloseable {
  /** Git moves a file that is in a folder's way to its name, a tilde and a commit's id. */
  private static final Pattern MOVED_ASIDE = Pattern.compile("~[0-9a-f]{40,64}(_\\d+)?$");

  /**
   * @param conflicts as the tree names them
   */
  record Merge(String tree, List<GitPath> conflicts) {
    Stream<String> names() {
      return conflicts.stream().map(path -> MOVED_ASIDE.matcher(path.name()).replaceFirst(""));
    }
  }

  /** The folder is its own from here on. */
  static ScratchGit over(Git git, TempFolder temp) {
    try {
      return new ScratchGit(
          UserRepository.writingObjectsTo(git, temp.path().resolve("objects")), temp);
    } catch (IOException | RuntimeException e) {
      temp.close();
      throw new MusterException(Failures.describe(e), e);
    }
  }

  PrivateIndex index(String name) {
    return new PrivateIndex(temp.path().resolve(name));
  }

  List<TreeEntry> between(String from, String to) {
    return TreeEntry.between(git, from, to, false);
  }

  /** A tree with these entries' paths as they are after. */
  String with(String tree, Stream<TreeEntry> entries) {
    return TreeChanges.edit(
        git.withIndex(index("edited")),
        tree,
        entries.flatMap(TreeEntry::withoutRename).map(TreeEntry::indexInfo).toList());
  }

  /** Git's own merge. Before 2.40 it cannot be told the base, so each tree is given a commit. */
  Merge merge(String base, String ours, String theirs) {
    if (base.equals(ours) || base.equals(theirs) || ours.equals(theirs)) {
      return new Merge(base.equals(ours) ? theirs : ours, List.of());
    }
    Git as = git.asMuster().setting("merge.renames", "true");
    String parent = GitCommands.commitTree(as, base, "base");
    Git.Output merged =
        as.attempt(
            "merge-tree",
            "--write-tree",
            "-z",
            "--name-only",
            "--no-messages",
            GitCommands.commitTree(as, ours, "ours", parent),
            GitCommands.commitTree(as, theirs, "theirs", parent));
    List<GitPath> fields = merged.paths();
    if (fields.isEmpty()) {
      throw new MusterException("git merge-tree failed: " + merged.errors());
    }
    List<GitPath> conflicts = fields.subList(1, fields.size());
    if (!merged.succeeded() && conflicts.isEmpty()) {
      // A folder was moved two ways, and git names no file.
      conflicts = between(base, theirs).stream().map(TreeEntry::path).toList();
    }
    return new Merge(fields.get(0).raw(), conflicts);
  }

  /** Whether a file would gain any line from the change between two others. Each is an object. */
  boolean wouldGain(String file, String from, String to) {
    Path own = write("own", file);
    Git.Output merged =
        git.attempt(
            "merge-file",
            "--stdout",
            "--ours",
            own.toString(),
            write("from", from).toString(),
            write("to", to).toString());
    return merged.succeeded()
        && !Arrays.equals(merged.bytes(), UncheckedIo.get(() -> Files.readAllBytes(own)));
  }

  private Path write(String name, String object) {
    byte[] content = git.run("cat-file", "blob", object).bytes();
    return UncheckedIo.get(() -> Files.write(temp.path().resolve(name), content));
  }

  /** Gives the repository what a commit needs. */
  void copyTo(Git repository, UserCommit commit) {
    String wanted =
        String.join(
            "\n",
            commit.tree(),
            commit.indexBefore(),
            commit.indexAfter(),
            "^" + commit.parent() + "^{tree}\n");
    byte[] pack =
        git.runWithInput(wanted.getBytes(UTF_8), "pack-objects", "--revs", "--stdout", "-q")
            .bytes();
    repository.runWithInput(pack, "unpack-objects", "-q");
  }

  @Override
  public void close() {
    temp.close();
  }
}
