package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.GitFiles;
import dev.muster.core.internal.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Optional;

/**
 * Reads and mends the two files that link a worktree and its repository, which name each other by
 * path.
 */
final class WorktreeLinks {
  private static final String LINK = "gitdir: ";

  private WorktreeLinks() {}

  /**
   * The git folder that a work tree shares with its repository's others; empty if it leads to none.
   */
  static Optional<Path> common(Path top) {
    return GitFiles.gitFolder(top)
        .filter(Files::isDirectory)
        .map(GitFiles::commonFolder)
        .map(PortableFiles::real);
  }

  /** The folders of a repository's linked worktrees, as it has them on record. */
  static List<Path> recordedWorktrees(Path common) {
    return StateFolderLocator.children(common.resolve("worktrees")).stream()
        .flatMap(record -> recordedLink(record).stream())
        .map(link -> link.resolveSibling(""))
        .toList();
  }

  private static Optional<Path> recordedLink(Path record) {
    return GitFiles.text(record.resolve("gitdir")).flatMap(link -> GitFiles.resolve(record, link));
  }

  /**
   * Links one of our worktrees to this repository again, after either has moved. Unlike {@code git
   * worktree repair}, it leaves the user's own worktrees alone.
   */
  static void repair(Path common, Path worktree) throws IOException {
    Path file = worktree.resolve(".git");
    if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    String link = Files.readString(file, ISO_8859_1);
    String current = currentLink(common, worktree, link);
    if (!current.equals(link)) {
      // Its time tells when the worktree was made.
      FileTime made = Files.getLastModifiedTime(file);
      Files.setLastModifiedTime(Files.writeString(file, current, ISO_8859_1), made);
    }
    Optional<Path> record = target(worktree, current).filter(found -> found.startsWith(common));
    if (record.flatMap(WorktreeLinks::recordedLink).filter(Files::notExists).isPresent()) {
      Files.write(record.get().resolve("gitdir"), FileNames.encode(FileNames.text(file) + "\n"));
    }
  }

  /**
   * Puts a worktree's {@code .git} file back if it is gone or changed, and keeps whatever had taken
   * its place. Without it, git in later turns would fail, or find the user's repository further up.
   */
  static void restore(Worktree worktree, String link) {
    Path file = worktree.folder.resolve(".git");
    try {
      if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          && Files.size(file) == link.length()
          && Files.readString(file, ISO_8859_1).equals(link)) {
        return;
      }
      String kept = "";
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
        Path aside = Files.createTempDirectory(worktree.scratch, "replaced-").resolve("git");
        kept = "; what had replaced it is in " + Files.move(file, aside);
      }
      Files.writeString(file, link, ISO_8859_1);
      worktree.notices.add("the worktree had lost its .git file, which was put back" + kept);
    } catch (IOException e) {
      worktree.notices.add(
          "the worktree's .git file could not be put back: " + Failures.describe(e));
    }
  }

  /**
   * What a worktree's {@code .git} file should hold now.
   *
   * @param link what it held; a character stands for one byte, here and in the result
   */
  static String currentLink(Path common, Path worktree, String link) {
    return target(worktree, link)
        .filter(Files::notExists)
        .map(lost -> common.resolve("worktrees").resolve(lost.getFileName()))
        .filter(Files::isDirectory)
        .map(
            record ->
                new String(FileNames.encode(LINK + FileNames.text(record) + "\n"), ISO_8859_1))
        .orElse(link);
  }

  private static Optional<Path> target(Path worktree, String link) {
    return link.startsWith(LINK)
        ? GitFiles.resolve(
            worktree, FileNames.decode(link.substring(LINK.length()).getBytes(ISO_8859_1)).strip())
        : Optional.empty();
  }
}
