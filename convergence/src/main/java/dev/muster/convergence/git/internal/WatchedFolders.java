package dev.muster.convergence.git.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.muster.core.files.internal.ChangeFeed;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.git.internal.Git;
import dev.muster.core.text.internal.RelativePaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A worktree's change feed, kept on every folder that git would look into and on no other. */
final class WatchedFolders implements AutoCloseable {
  private static final ChangeFeed.Changes EVERYTHING = new ChangeFeed.Changes(true, Set.of());

  private final Git git;
  private final Path root;
  private final ChangeFeed feed;
  private final Set<String> tracked = new HashSet<>();
  private boolean eventsUnavailable;

  WatchedFolders(Git git, Path root, FileEvents events, Runnable onChange) {
    this.git = git;
    this.root = root;
    this.feed = ChangeFeed.open(events, root, onChange);
  }

  /** Whether no events come, so that only a full read can tell. */
  boolean eventsUnavailable() {
    return eventsUnavailable;
  }

  /** What has changed since the last call. New folders among it are watched from now on. */
  ChangeFeed.Changes take() {
    ChangeFeed.Changes taken = feed.take();
    if (taken.everything() && eventsUnavailable) {
      return taken;
    }
    if (taken.everything() || eventsUnavailable) {
      watchAll();
      return EVERYTHING;
    }
    Set<String> paths = new TreeSet<>(taken.paths());
    paths.removeIf(path -> ("/" + path + "/").contains("/.git/"));
    watch(paths.stream().filter(this::isFolder).toList());
    return new ChangeFeed.Changes(false, paths);
  }

  /**
   * Watches the tree anew. The caller must then read all of it. Git names the folders, which is far
   * quicker than asking of every file whether it is one.
   */
  void watchAll() {
    tracked.clear();
    feed.cover("");
    eventsUnavailable = feed.take().everything();
    if (!eventsUnavailable) {
      watchTracked();
      watch(foldersOf(git.run("ls-files", "-z", "--others", "--exclude-standard", "--directory")));
      // The system's limit of watches may have been reached meanwhile.
      eventsUnavailable = feed.take().everything();
    }
  }

  /** Watches the folders of the user's index, even ignored ones. A full read must follow. */
  void watchTracked() {
    if (eventsUnavailable) {
      return;
    }
    String last = "";
    for (String path : GitPathLists.split(git.run("ls-files", "-z", "--sparse"))) {
      int end = path.lastIndexOf('/') + 1;
      if (end != last.length() || !path.startsWith(last)) {
        last = path.substring(0, end);
        // Outermost first, so that a folder which is replaced meanwhile raises an event.
        RelativePaths.above(path).stream()
            .sorted()
            .filter(tracked::add)
            .filter(this::isFolder)
            .forEach(feed::cover);
      }
    }
  }

  private boolean isFolder(String path) {
    return Files.isDirectory(FileNames.resolve(root, path), NOFOLLOW_LINKS);
  }

  private static List<String> foldersOf(Git.Output listing) {
    return GitPathLists.split(listing).stream()
        .filter(path -> path.endsWith("/"))
        .map(path -> path.substring(0, path.length() - 1))
        .toList();
  }

  private void watch(List<String> folders) {
    if (folders.isEmpty()) {
      return;
    }
    Set<String> ignored = ignoredUnder(folders);
    Predicate<String> wanted =
        folder ->
            !ignored.contains(folder)
                && !RelativePaths.name(folder).equals(".git")
                && !Files.exists(FileNames.resolve(root, folder).resolve(".git"));
    folders.stream().filter(wanted).forEach(folder -> feed.coverTree(folder, wanted));
  }

  private Set<String> ignoredUnder(List<String> folders) {
    String[] list =
        GitPathLists.commandFor(
            folders,
            "ls-files",
            "-z",
            "--others",
            "--ignored",
            "--exclude-standard",
            "--directory");
    List<String> listed = foldersOf(git.run(list)).stream().map(path -> "./" + path).toList();
    if (listed.isEmpty()) {
      return Set.of();
    }
    // Git also lists a folder that merely holds nothing but ignored files so far.
    return GitPathLists.split(
            git.attempt(GitPathLists.join(listed, '\0'), "check-ignore", "-z", "--stdin"))
        .stream()
        .map(path -> path.substring(2))
        .collect(toSet());
  }

  @Override
  public void close() {
    feed.close();
  }
}
