package dev.muster.convergence.git.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.muster.core.files.internal.ChangeFeed;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.git.internal.Git;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A worktree's change feed, kept on every folder that git would look into and on no other. */
final class Coverage implements AutoCloseable {
  private static final ChangeFeed.Changes EVERYTHING = new ChangeFeed.Changes(true, Set.of());

  private final Git git;
  private final Path root;
  private final ChangeFeed feed;
  private final Set<String> skipped = new HashSet<>();
  private boolean deaf;

  Coverage(Git git, Path root, FileEvents events, Runnable onChange) {
    this.git = git;
    this.root = root;
    this.feed = ChangeFeed.open(events, root, onChange);
  }

  /** Whether no events come, so that only a scan can tell. */
  boolean isDeaf() {
    return deaf;
  }

  /** What has changed since the last call. New folders among it are covered from now on. */
  ChangeFeed.Changes take() {
    ChangeFeed.Changes taken = feed.take();
    if (taken.everything() && deaf) {
      return taken;
    }
    if (taken.everything() || deaf) {
      coverAll();
      return EVERYTHING;
    }
    Set<String> paths = new TreeSet<>(taken.paths());
    paths.removeIf(path -> ("/" + path + "/").contains("/.git/"));
    cover(
        paths.stream()
            .filter(path -> Files.isDirectory(FileNames.resolve(root, path), NOFOLLOW_LINKS))
            .toList());
    return new ChangeFeed.Changes(false, paths);
  }

  /** Covers the tree anew. The caller must then scan all of it. */
  void coverAll() {
    skipped.clear();
    cover(List.of(""));
    deaf = feed.take().everything();
  }

  /** Whether a folder that was passed over as ignored has had a file added to it by force. */
  boolean missesTrackedFiles() {
    return !skipped.isEmpty()
        && Fields.of(git.run(Fields.limited(skipped, "ls-files", "-z"))).stream()
            .anyMatch(path -> PathNames.above(path).stream().anyMatch(skipped::contains));
  }

  private void cover(List<String> folders) {
    // Lazily, since a feed with no events never asks.
    Map<List<String>, Set<String>> ignored = new HashMap<>();
    Predicate<String> wanted =
        folder -> {
          if (ignored.computeIfAbsent(folders, this::ignoredUnder).contains(folder)) {
            skipped.add(folder);
            return false;
          }
          return !("/" + folder).endsWith("/.git")
              && !Files.exists(FileNames.resolve(root, folder).resolve(".git"));
        };
    for (String folder : folders) {
      if (folder.isEmpty() || wanted.test(folder)) {
        feed.coverTree(folder, wanted);
      }
    }
  }

  private Set<String> ignoredUnder(List<String> folders) {
    List<String> listed =
        Fields.of(
                git.run(
                    Fields.limited(
                        folders.contains("") ? List.of() : folders,
                        "ls-files",
                        "-z",
                        "--others",
                        "--ignored",
                        "--exclude-standard",
                        "--directory")))
            .stream()
            .filter(path -> path.endsWith("/"))
            .map(path -> "./" + path.substring(0, path.length() - 1))
            .toList();
    if (listed.isEmpty()) {
      return Set.of();
    }
    // Git also lists a folder that merely holds nothing but ignored files so far.
    return Fields.of(git.attempt(Fields.join(listed, '\0'), "check-ignore", "-z", "--stdin"))
        .stream()
        .map(path -> path.substring(2))
        .collect(toSet());
  }

  @Override
  public void close() {
    feed.close();
  }
}
