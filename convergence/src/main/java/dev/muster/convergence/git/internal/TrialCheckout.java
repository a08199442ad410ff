package dev.muster.convergence.git.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.git.internal.EmptyRepository;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.git.internal.PrivateIndex;
import dev.muster.core.git.internal.Secrets;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Merges worktrees in a repository of its own in the scratch folder, so that a check which runs git
 * cannot reach the user's. It is made from nothing for each merge, since what one build leaves
 * could decide the next. Every call blocks.
 *
 * <p>Each merge begins with the newest of the base's commits that any of the worktrees has. One
 * that is broken by the base then fails alone, and its peer is not blamed for having caught up.
 */
public final class TrialCheckout {
  static final String FOLDER = "trial";

  private final Map<String, WorktreeSnapshot> snapshots;
  private final Path scratch;
  private final Path folder;
  private final Path gitFolder;

  TrialCheckout(Map<String, WorktreeSnapshot> snapshots, Path scratch) {
    this.snapshots = snapshots;
    this.scratch = scratch;
    this.folder = scratch.resolve(FOLDER);
    this.gitFolder = folder.resolve(".git");
  }

  /** A merge that has yet to be checked out. */
  public record Merged(String tree, String commit) {}

  public Path folder() {
    return folder;
  }

  /** Empty if git finds a conflict. */
  public Optional<Merged> merge(List<String> sessions) throws IOException {
    List<WorktreeSnapshot> sides =
        sessions.stream().map(name -> requireNonNull(snapshots.get(name))).toList();
    create(sides.get(0));
    Git git = writingHere(sides.get(0).git()).asMuster();
    List<String> commits =
        Stream.concat(
                snapshots.values().stream().map(side -> side.history().fork()).distinct(),
                sides.stream().map(WorktreeSnapshot::commit))
            .toList();
    Merged merged = new Merged("", commits.get(0));
    for (String next : commits.subList(1, commits.size())) {
      Git.Output tree =
          git.attempt("merge-tree", "--write-tree", "--no-messages", merged.commit(), next);
      if (!tree.succeeded() && tree.text().isEmpty()) {
        throw new MusterException("git merge-tree failed: " + tree.errors());
      } else if (!tree.succeeded()) {
        return Optional.empty();
      }
      merged =
          new Merged(
              tree.text(),
              git.run(
                      "commit-tree",
                      "-m",
                      "Trial merge",
                      "-p",
                      merged.commit(),
                      "-p",
                      next,
                      tree.text())
                  .text());
    }
    return Optional.of(merged);
  }

  /**
   * Writes the files, with the repository's filters and line endings, but fetches nothing for LFS.
   */
  public void checkOut(Merged merged, long mostBytes) throws IOException {
    Git git =
        writingHere(any().gitWithoutAttributes())
            .in(folder)
            .with("GIT_WORK_TREE", folder.toString())
            .with("GIT_LFS_SKIP_SMUDGE", "1")
            .withIndex(new PrivateIndex(gitFolder.resolve("index")))
            .withoutSparseCheckout();
    long bytes =
        git.run("ls-tree", "-r", "--full-tree", "--format=%(objectsize)", merged.tree())
            .text()
            .lines()
            .filter(size -> size.matches("\\d+"))
            .mapToLong(Long::parseLong)
            .sum();
    if (bytes > mostBytes) {
      throw new MusterException(tooLarge(mostBytes));
    }
    git.run("read-tree", "--reset", "-u", merged.tree());
    Files.writeString(gitFolder.resolve("HEAD"), merged.commit() + "\n");
  }

  public static String tooLarge(long mostBytes) {
    return "the trial merge takes more than its limit of " + (mostBytes >> 20) + " MB";
  }

  /**
   * A failure's output, without the secrets that a setup command put in the folder, and with paths
   * from the project's root, since the folder is gone when anyone reads them.
   *
   * @throws MusterException if the folder was cleared meanwhile, so that the failure means nothing
   */
  public String mask(String output) {
    if (!Files.isRegularFile(gitFolder.resolve("objects/info/alternates"))) {
      throw new MusterException("the trial merge was removed while it was being checked");
    }
    String separator = folder.getFileSystem().getSeparator();
    return Secrets.ignoredIn(ownGit(any()), folder, List.of())
        .mask(output)
        .replace(WatchedRepository.real(folder) + separator, "")
        .replace(folder + separator, "");
  }

  /** The size of the files that are there now, as far as they can be counted while they change. */
  public long bytes() throws IOException {
    long[] bytes = {0};
    Files.walkFileTree(
        folder,
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            bytes[0] += attributes.size();
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException gone) {
            return FileVisitResult.CONTINUE;
          }
        });
    return bytes[0];
  }

  public void remove() {
    ScratchRepository.remove(folder);
    if (Files.exists(folder)) {
      unlock(folder.toFile());
      ScratchRepository.remove(folder);
    }
  }

  /** A build may leave folders read-only, as Go does its modules. */
  private static void unlock(File at) {
    if (Files.isDirectory(at.toPath(), LinkOption.NOFOLLOW_LINKS)
        && at.setReadable(true)
        && at.setWritable(true)
        && at.setExecutable(true)) {
      Stream.ofNullable(at.listFiles()).flatMap(Stream::of).forEach(TrialCheckout::unlock);
    }
  }

  private void create(WorktreeSnapshot side) throws IOException {
    remove();
    Files.createDirectory(folder);
    EmptyRepository.create(
        ownGit(side),
        folder,
        side.commit(),
        scratch.resolve("objects"),
        GitFiles.gitFolder(side.root()).map(own -> GitFiles.commonFolder(own).resolve("shallow")));
  }

  private Git ownGit(WorktreeSnapshot side) {
    return side.git().without("GIT_OBJECT_DIRECTORY").in(folder);
  }

  private Git writingHere(Git git) {
    return git.with("GIT_OBJECT_DIRECTORY", gitFolder.resolve("objects").toString());
  }

  private WorktreeSnapshot any() {
    return snapshots.values().iterator().next();
  }
}
