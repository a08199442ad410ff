package dev.muster.core.guard.internal;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Lists the paths of a folder that differ from git's index or are not in it. With no git, that is
 * every file. Every method blocks.
 *
 * @param git set to the folder, and to an index that nothing else changes
 * @param latest what it last listed
 */
record FolderListing(Path root, Optional<Git> git, AtomicReference<List<Entry>> latest) {
  static final int MAX_FILES = 10_000;

  FolderListing(Path root, Optional<Git> git) {
    this(root, git, new AtomicReference<>());
  }

  /** What git makes of a path. */
  enum Status {
    TRACKED,
    UNTRACKED,
    IGNORED
  }

  /**
   * A path that is listed.
   *
   * @param path ends in a slash for an ignored folder or a nested repository, which is not entered
   */
  record Entry(String path, Status status) {
    boolean isFolder() {
      return path.endsWith("/");
    }
  }

  /** The ignored ones come last. */
  List<Entry> entries() throws IOException {
    List<Entry> entries =
        git.isEmpty()
            ? filesUnder("").stream().map(path -> new Entry(path, Status.UNTRACKED)).toList()
            : git.get().status("--ignore-submodules=all").stream()
                .filter(entry -> entry.raw().charAt(1) != ' ')
                .map(entry -> new Entry(entry.afterStatus().name(), status(entry)))
                .sorted(Comparator.comparing(Entry::status))
                .toList();
    latest.set(entries);
    return entries;
  }

  /** The paths that it last listed, provided that all of them are ignored. */
  Optional<List<String>> onlyIgnored() {
    return Optional.ofNullable(latest.get())
        .filter(all -> all.stream().allMatch(entry -> entry.status() == Status.IGNORED))
        .map(all -> all.stream().map(Entry::path).toList());
  }

  private static Status status(GitPath entry) {
    return switch (entry.raw().charAt(1)) {
      case '?' -> Status.UNTRACKED;
      case '!' -> Status.IGNORED;
      default -> Status.TRACKED;
    };
  }

  /** Every file and link under a folder, by its path from the root. */
  List<String> filesUnder(String folder) throws IOException {
    try (Stream<Path> found =
        Files.find(
            file(folder),
            Integer.MAX_VALUE,
            (path, file) -> file.isRegularFile() || file.isSymbolicLink())) {
      List<String> paths =
          found
              .limit(MAX_FILES + 1)
              .map(path -> FileNames.text(root.relativize(path)))
              .map(path -> path.replace(root.getFileSystem().getSeparator(), "/"))
              .toList();
      if (paths.size() > MAX_FILES) {
        throw new MusterException(
            file(folder) + " has more than " + MAX_FILES + " files that git does not track");
      }
      return paths;
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  Path file(String path) {
    return FileNames.resolve(root, path.replaceFirst("/$", ""));
  }
}
