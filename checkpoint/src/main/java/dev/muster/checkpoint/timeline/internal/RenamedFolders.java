package dev.muster.checkpoint.timeline.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.git.internal.CheckoutHead;
import dev.muster.checkpoint.git.internal.CheckoutRepository;
import dev.muster.checkpoint.git.internal.OptionalGit;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.snapshot.internal.FileStat;
import dev.muster.checkpoint.snapshot.internal.Snapshots;
import dev.muster.checkpoint.timeline.internal.TimelineEntry.Taken;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Moves a timeline to the name that its folder has now. A folder with no timeline takes over that
 * of one which is gone, if it is the same folder: it has the same inode, or, as after a move to
 * another disk, its repository has that branch and that commit. Its methods block.
 *
 * @param stateFolders where the host keeps folders of its own, which are often alike
 */
public record RenamedFolders(
    Snapshots snapshots, Timelines timelines, Set<Path> stateFolders, Optional<Path> project) {

  /** A checkpoint, under the name that its folder has now. Throws if there is none. */
  public Taken find(String id, ProgressMonitor monitor) {
    follow(monitor);
    return timelines.find(id);
  }

  /** For a call that names no folder: looks at the project, and in the state folders. */
  public void follow(ProgressMonitor monitor) {
    project.ifPresent(folder -> follow(folder, monitor));
    timelines.refresh();
    Map<String, String> moves = new HashMap<>();
    for (String old : timelines.folders()) {
      Path was = FolderNames.toPath(old);
      if (!Files.isDirectory(was) && !isInState(was)) {
        stateFolders.stream()
            .map(PortableFiles::real)
            .flatMap(
                state ->
                    IntStream.range(0, was.getNameCount())
                        .mapToObj(i -> state.resolve(was.subpath(i, was.getNameCount()))))
            .filter(now -> hasInodeOf(old, now))
            .findFirst()
            .ifPresent(now -> moves.put(old, FileNames.text(now)));
      }
    }
    move(moves, monitor);
  }

  /** For a call that names a folder. */
  public void follow(Path given, ProgressMonitor monitor) {
    if (!Files.isDirectory(given)) {
      return;
    }
    Path folder = FolderNames.toPath(FolderNames.of(given));
    timelines.refresh();
    List<String> known = timelines.folders();
    if (known.contains(FileNames.text(folder)) || isInState(folder)) {
      return;
    }
    known.stream()
        .filter(old -> isGone(old) && !isInState(FolderNames.toPath(old)))
        .filter(old -> hasInodeOf(old, folder) || hasRepositoryOf(old, folder))
        .max(Comparator.comparing(old -> latest(old).orElseThrow().at()))
        .ifPresent(old -> moveAllUnder(FolderNames.toPath(old), folder, monitor));
  }

  /** Another folder may have its name by now. */
  private boolean isGone(String old) {
    Path was = FolderNames.toPath(old);
    return !Files.isDirectory(was)
        || !FileStat.inodeOf(was).equals(latest(old).flatMap(Taken::inode));
  }

  private void moveAllUnder(Path oldTop, Path newTop, ProgressMonitor monitor) {
    Map<String, String> moves = new HashMap<>();
    for (String old : timelines.folders()) {
      FolderNames.relative(oldTop, FolderNames.toPath(old))
          .ifPresent(path -> moves.put(old, FileNames.text(FileNames.resolve(newTop, path))));
    }
    move(moves, monitor);
  }

  private boolean isInState(Path folder) {
    return stateFolders.stream().map(PortableFiles::real).anyMatch(folder::startsWith);
  }

  private Optional<Taken> latest(String folder) {
    return timelines.of(folder).latestCheckpoint();
  }

  /** An inode is soon used again, so most of the names in it must be there too. */
  private boolean hasInodeOf(String old, Path folder) {
    Optional<Long> inode = FileStat.inodeOf(folder);
    if (inode.isEmpty() || !inode.equals(latest(old).flatMap(Taken::inode))) {
      return false;
    }
    Set<String> names = names(old);
    long left =
        names.stream()
            .filter(name -> Files.exists(FileNames.resolve(folder, name), NOFOLLOW_LINKS))
            .count();
    return left > 0 && left * 2 >= names.size();
  }

  private Set<String> names(String old) {
    ObjectId snapshot = timelines.of(old).latestSnapshot().orElseThrow();
    return snapshots.isLost(snapshot) ? Set.of() : snapshots.names(snapshot, "");
  }

  private boolean hasRepositoryOf(String old, Path folder) {
    Optional<CheckoutHead> then = latest(old).flatMap(taken -> taken.headAt(""));
    Optional<String> commit = then.flatMap(CheckoutHead::commit);
    return commit.isPresent()
        && !Files.exists(FolderNames.toPath(old))
        && names(old).contains(".git")
        && CheckoutRepository.at(folder, System.getenv(), new OptionalGit())
            .filter(
                repository ->
                    repository.has(commit.get()) && repository.continues(then.orElseThrow()))
            .isPresent();
  }

  private void move(Map<String, String> moves, ProgressMonitor monitor) {
    moves.values().removeAll(timelines.folders());
    if (!moves.isEmpty()) {
      timelines.rewrite(
          timeline ->
              timeline
                  .latestCheckpoint()
                  .map(taken -> moves.get(taken.folder()))
                  .map(timeline::movedTo)
                  .orElse(timeline.entries()),
          monitor);
    }
  }
}
