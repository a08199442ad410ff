package dev.muster.orchestration.workspace.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.muster.core.MusterException;
import dev.muster.core.files.internal.AtomicFile;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.guard.internal.FileStamp;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.workspace.spi.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The work in a worktree that is on no branch, because git ignores it or cannot hold it. Every
 * method blocks.
 *
 * <p>A file is work if it changed while no command of the run was at work, and is not build output;
 * or if an agent's edit tool wrote it. The file {@code unsaved} lists those: a version line, then
 * paths, each ended by NUL. Its own time is that of the last save, so whatever has changed since is
 * work too.
 */
public record UnsavedWork(Path worktree, StateLayout state) {
  private static final String HEADER = "muster unsaved 1\n";

  /** Notes that all that is there now, such as copies or a command's files, is nobody's work. */
  public void afterCommand() {
    UncheckedIo.run(() -> write(listed()));
  }

  /**
   * Notes what a turn has left unsaved, once its work is committed.
   *
   * @param saved the workspace, as that save has left it
   * @param edited the paths that its edit tools named
   * @return a notice, if it left any file that was not known
   */
  public Optional<String> afterTurn(Workspace saved, String member, Collection<String> edited) {
    Optional<UncommittedFiles.Listing> known =
        saved instanceof GitWorkspace ours
            ? Optional.of(ours.recorder.notTaken())
            : Optional.empty();
    Set<String> added = new TreeSet<>();
    UncheckedIo.run(
        () -> {
          Git git = Git.findAgain(worktree);
          Set<String> all = listed();
          added.addAll(changedSinceSave(git, known));
          added.addAll(ignored(git, edited));
          added.removeAll(all);
          all.addAll(added);
          write(all);
        });
    return Optional.of(List.copyOf(added))
        .filter(paths -> !paths.isEmpty())
        .map(
            paths ->
                member
                    + " wrote files that git ignores or does not take, so they are on no branch, only in "
                    + worktree
                    + ": "
                    + Excerpts.some(paths));
  }

  /** The paths of the work that is still there. */
  List<String> remaining(Git git) throws IOException {
    Set<String> all = listed();
    all.addAll(changedSinceSave(git, Optional.empty()));
    Set<String> committed = new TreeSet<>();
    if (!all.isEmpty()) {
      git.in(worktree).run("ls-files", "-z").paths().forEach(path -> committed.add(path.name()));
    }
    return all.stream()
        .filter(path -> !committed.contains(path) && Files.exists(file(path), NOFOLLOW_LINKS))
        .toList();
  }

  /** The submodules that are at a commit which no clone of the branch could fetch. */
  List<String> submodulesWithOwnCommits(Git git) {
    if (!Files.exists(worktree.resolve(".gitmodules"))) {
      return List.of();
    }
    String script =
        "test -z \"$(git rev-list -1 HEAD --not --remotes --tags)\" || printf '%s\\n' \"$displaypath\"";
    return git.in(worktree)
        .attempt("submodule", "foreach", "--quiet", "--recursive", script)
        .text()
        .lines()
        .toList();
  }

  private List<String> changedSinceSave(Git git, Optional<UncommittedFiles.Listing> known)
      throws IOException {
    boolean noted = Files.exists(list());
    // With no list, only the worktree's age is known, and a copy is told by its original's time.
    Instant since =
        Files.getLastModifiedTime(noted ? list() : worktree.resolve(".git")).toInstant();
    // Renaming a folder does not change the times of its files.
    List<Path> gone =
        listed().stream()
            .map(this::file)
            .filter(file -> !Files.exists(file, NOFOLLOW_LINKS))
            .toList();
    Set<String> moved =
        gone.stream().map(file -> String.valueOf(file.getFileName())).collect(toSet());
    List<String> changed = new ArrayList<>();
    for (Path file : UncommittedFiles.in(git, worktree, known)) {
      Instant at =
          noted
              ? FileStamp.changedAt(file)
              : Files.getLastModifiedTime(file, NOFOLLOW_LINKS).toInstant();
      if (!at.isBefore(since) || moved.contains(String.valueOf(file.getFileName()))) {
        changed.add(relative(file));
      }
    }
    return changed;
  }

  private List<String> ignored(Git git, Collection<String> paths) {
    List<GitPath> inside =
        paths.stream()
            .flatMap(this::resolve)
            .filter(file -> file.startsWith(worktree) && Files.isRegularFile(file))
            .map(file -> GitPath.named("./" + relative(file)))
            .toList();
    return inside.isEmpty()
        ? List.of()
        : git.attempt(GitPath.join(inside), "check-ignore", "-z", "--stdin").paths().stream()
            .map(path -> path.name().substring("./".length()))
            .toList();
  }

  private Stream<Path> resolve(String path) {
    try {
      return Stream.of(PortableFiles.real(worktree.resolve(path)));
    } catch (InvalidPathException e) {
      return Stream.empty();
    }
  }

  private Set<String> listed() throws IOException {
    Set<String> paths = new TreeSet<>();
    if (Files.exists(list())) {
      String text = Files.readString(list(), ISO_8859_1);
      if (!text.startsWith(HEADER)) {
        throw new MusterException(
            list() + " is damaged, or was written by a newer version of Muster");
      }
      Stream.of(text.substring(HEADER.length()).split("\0"))
          .filter(raw -> !raw.isEmpty())
          .forEach(raw -> paths.add(new GitPath(raw).name()));
    }
    return paths;
  }

  private void write(Set<String> paths) throws IOException {
    StringBuilder text = new StringBuilder(HEADER);
    paths.forEach(path -> text.append(GitPath.named(path).raw()).append('\0'));
    Files.createDirectories(state.scratchOf(worktree));
    AtomicFile.writeUnsynced(list(), text.toString().getBytes(ISO_8859_1));
  }

  private String relative(Path file) {
    return FileNames.text(worktree.relativize(file))
        .replace(worktree.getFileSystem().getSeparator(), "/");
  }

  private Path file(String path) {
    return FileNames.resolve(worktree, path);
  }

  private Path list() {
    return state.scratchOf(worktree).resolve("unsaved");
  }
}
