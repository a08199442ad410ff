package dev.muster.orchestration.apply.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.checkpoint.apply.internal.TreeEntry;
import dev.muster.checkpoint.apply.internal.TreeMerge;
import dev.muster.checkpoint.apply.internal.UserCommit;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.TempFolder;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.git.internal.TreeChanges;
import dev.muster.core.internal.Failures;
import dev.muster.orchestration.workspace.internal.UncheckedIo;
import dev.muster.orchestration.workspace.internal.UserRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Makes and merges trees in a temporary object store, which reads the repository's and writes
 * nothing to it. Every call blocks.
 *
 * @param git set to that store
 */
record ScratchGit(Git git, TempFolder temp) implements AutoCloseable {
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

  TreeMerge merge(String base, String ours, String theirs) {
    return TreeMerge.of(git, base, ours, theirs);
  }

  /**
   * Whether a file would gain any line from the change between two others. Each is an object.
   *
   * @param byForce whether the change counts where the file differs from both, or is not text
   */
  boolean wouldGain(String file, String from, String to, boolean byForce) {
    Path own = write("own", file);
    Git.Output merged =
        mergeFile(byForce ? "--theirs" : "--ours", own, write("from", from), write("to", to));
    return merged.succeeded()
        ? !Arrays.equals(merged.bytes(), UncheckedIo.get(() -> Files.readAllBytes(own)))
        : byForce;
  }

  /** Prints the result, and writes no file. */
  Git.Output mergeFile(String option, Path own, Path from, Path to) {
    return git.attempt(
        "merge-file", "--stdout", option, own.toString(), from.toString(), to.toString());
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
