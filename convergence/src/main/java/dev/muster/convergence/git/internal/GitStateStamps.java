package dev.muster.convergence.git.internal;

import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.GitFiles;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;

/**
 * Texts that change whenever some of git's state may have, at the cost of a few small reads. They
 * are only compared: what the state is, git itself is asked.
 */
final class GitStateStamps {
  private GitStateStamps() {}

  static String ofHead(Path gitFolder, Path common) {
    String head = text(gitFolder.resolve("HEAD"));
    String branch = head.startsWith("ref: ") ? ofRef(common, head.substring(5).strip()) : "";
    return String.join(
        "\0",
        head,
        branch,
        text(gitFolder.resolve("MERGE_HEAD")),
        text(gitFolder.resolve("reftable/tables.list")));
  }

  /** The head of the submodule that may be checked out in this folder. */
  static String ofSubmodule(Path folder) {
    return GitFiles.gitFolder(folder).map(own -> ofHead(own, own)).orElse("");
  }

  static String ofRef(Path common, String ref) {
    String loose = text(FileNames.resolve(common, ref));
    return loose.isEmpty() || loose.startsWith("ref: ")
        ? loose
            + ofFile(common.resolve("packed-refs"))
            + text(common.resolve("reftable/tables.list"))
        : loose;
  }

  /** What, outside the worktree, says which files are ignored and how they merge. */
  static String ofRules(Path common) {
    return text(common.resolve("info/exclude"))
        + "\0"
        + text(common.resolve("info/attributes"))
        + "\0"
        + ofFile(common.resolve("config"));
  }

  static String ofWorktrees(Path common) {
    Set<String> links = new TreeSet<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(common.resolve("worktrees"))) {
      entries.forEach(entry -> links.add(text(entry.resolve("gitdir"))));
    } catch (IOException | DirectoryIteratorException none) {
      return "";
    }
    return String.join("\0", links);
  }

  static String ofFile(Path file) {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      return found.fileKey()
          + " "
          + found.size()
          + " "
          + found.lastModifiedTime().to(TimeUnit.NANOSECONDS);
    } catch (IOException none) {
      return "";
    }
  }

  /** A small file's contents, stripped; empty if there is none. */
  static String text(Path file) {
    return GitFiles.text(file).orElse("");
  }
}
