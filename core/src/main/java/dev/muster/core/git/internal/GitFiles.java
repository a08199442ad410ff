package dev.muster.core.git.internal;

import dev.muster.core.files.internal.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads git's files, any of which may be missing, or be something else. */
public final class GitFiles {
  private static final int SMALL = 4 * 1024 * 1024;

  private GitFiles() {}

  public static Optional<byte[]> read(Path file) {
    return read(file, SMALL);
  }

  /** Empty unless it is a readable, regular file within the limit. */
  public static Optional<byte[]> read(Path file, int limit) {
    try {
      return Files.isRegularFile(file) && Files.size(file) <= limit
          ? Optional.of(Files.readAllBytes(file))
          : Optional.empty();
    } catch (IOException unreadable) {
      return Optional.empty();
    }
  }

  public static Optional<String> text(Path file) {
    return read(file).map(bytes -> FileNames.decode(bytes).replace("\uFEFF", "").strip());
  }

  /** A path that one of git's files names, relative to a folder. */
  public static Optional<Path> resolve(Path folder, String path) {
    try {
      return Optional.of(FileNames.resolve(folder, path));
    } catch (IllegalArgumentException impossible) {
      return Optional.empty();
    }
  }

  /** The git folder of a work tree that begins here: its {@code .git}, or what that file names. */
  public static Optional<Path> gitFolder(Path top) {
    Path git = top.resolve(".git");
    return Files.isDirectory(git)
        ? Optional.of(git)
        : text(git)
            .filter(text -> text.startsWith("gitdir:"))
            .flatMap(text -> resolve(top, text.substring("gitdir:".length()).strip()));
  }

  /** The git folder that a work tree's own shares with the repository's other work trees. */
  public static Path commonFolder(Path gitFolder) {
    return text(gitFolder.resolve("commondir"))
        .flatMap(path -> resolve(gitFolder, path))
        .orElse(gitFolder);
  }

  /** As {@link Git#position}; empty unless it is on a branch whose file names a commit. */
  static Optional<String> position(Path gitFolder) {
    return text(gitFolder.resolve("HEAD"))
        .filter(head -> head.startsWith("ref: refs/heads/") && !head.contains(".."))
        .map(head -> head.substring("ref: ".length()))
        .flatMap(
            ref ->
                resolve(commonFolder(gitFolder), ref)
                    .flatMap(GitFiles::text)
                    .filter(commit -> commit.matches("[0-9a-f]{40}|[0-9a-f]{64}"))
                    .map(commit -> commit + " " + ref));
  }
}
