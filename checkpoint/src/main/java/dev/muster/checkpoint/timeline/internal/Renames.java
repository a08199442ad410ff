package dev.muster.checkpoint.timeline.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.checkpoint.git.internal.GitProgram;
import dev.muster.checkpoint.git.internal.Head;
import dev.muster.checkpoint.git.internal.Repository;
import dev.muster.checkpoint.snapshot.domain.ObjectId;
import dev.muster.checkpoint.workspace.internal.Job;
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
 */
public final class Renames {
  private final Parts parts;
  private final Retention retention;
  private final Set<Path> stateFolders;
  private final Optional<Path> project;

  /**
   * @param stateFolders where the host keeps folders of its own, which are often alike
   */
  public Renames(Parts parts, Retention retention, Set<Path> stateFolders, Optional<Path> project) {
    this.parts = parts;
    this.retention = retention;
    this.stateFolders = stateFolders;
    this.project = project;
  }

  /** For a call that names no folder: looks at the project, and in the state folders. */
  public void follow(Job job) {
    project.ifPresent(folder -> follow(folder, job));
    parts.catalog.refresh();
    Map<String, String> moves = new HashMap<>();
    for (String old : parts.catalog.folders()) {
      Path was = Parts.path(old);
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
    move(moves, job);
  }

  public void follow(Path given, Job job) {
    if (!Files.isDirectory(given)) {
      return;
    }
    Path folder = Parts.path(Parts.folder(given));
    parts.catalog.refresh();
    List<String> known = parts.catalog.folders();
    if (known.contains(FileNames.text(folder)) || isInState(folder)) {
      return;
    }
    known.stream()
        .filter(
            old ->
                !Parts.inode(Parts.path(old)).equals(latest(old).flatMap(Note.Taken::inode))
                    || !Files.isDirectory(Parts.path(old)))
        .filter(old -> !isInState(Parts.path(old)))
        .filter(old -> hasInodeOf(old, folder) || hasRepositoryOf(old, folder))
        .max(Comparator.comparing(old -> latest(old).orElseThrow().at()))
        .map(Parts::path)
        .ifPresent(
            top -> {
              Map<String, String> moves = new HashMap<>();
              known.stream()
                  .filter(old -> Parts.path(old).startsWith(top))
                  .forEach(
                      old ->
                          moves.put(
                              old,
                              FileNames.text(folder.resolve(top.relativize(Parts.path(old))))));
              move(moves, job);
            });
  }

  private boolean isInState(Path folder) {
    return stateFolders.stream().map(PortableFiles::real).anyMatch(folder::startsWith);
  }

  private Optional<Note.Taken> latest(String folder) {
    return parts.catalog.timeline(folder).latestCheckpoint();
  }

  /** An inode is soon used again, so most of the names in it must be there too. */
  private boolean hasInodeOf(String old, Path folder) {
    Optional<Long> inode = Parts.inode(folder);
    if (inode.isEmpty() || !inode.equals(latest(old).flatMap(Note.Taken::inode))) {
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
    ObjectId snapshot = parts.catalog.timeline(old).latestSnapshot().orElseThrow();
    return parts.snapshots.isLost(snapshot) ? Set.of() : parts.snapshots.names(snapshot, "");
  }

  private boolean hasRepositoryOf(String old, Path folder) {
    Optional<Head> then = latest(old).flatMap(taken -> taken.headAt(""));
    Optional<String> commit = then.flatMap(Head::commit);
    return commit.isPresent()
        && !Files.exists(Parts.path(old))
        && names(old).contains(".git")
        && Repository.at(folder, System.getenv(), new GitProgram())
            .filter(
                repository ->
                    repository.has(commit.get()) && repository.continues(then.orElseThrow()))
            .isPresent();
  }

  private void move(Map<String, String> moves, Job job) {
    moves.values().removeAll(parts.catalog.folders());
    if (!moves.isEmpty()) {
      retention.rewrite(
          timeline ->
              timeline
                  .latestCheckpoint()
                  .map(taken -> moves.get(taken.folder()))
                  .map(timeline::in)
                  .orElse(timeline.notes()),
          job);
    }
  }
}
