package dev.muster.orchestration.workspace.internal;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.muster.core.MusterException;
import dev.muster.core.checkout.internal.Checkouts;
import dev.muster.core.files.internal.PortableFiles;
import dev.muster.core.git.internal.Git;
import dev.muster.core.git.internal.GitPath;
import dev.muster.core.git.internal.ListedWorktree;
import dev.muster.core.internal.Failures;
import dev.muster.core.process.internal.Orphans;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.workspace.domain.Cleanup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds what runs have left, and removes it. It asks git and the disk, not the journal, so it does
 * not matter if either has lost its part.
 *
 * @param force whether it removes the only copy of work too
 */
record WorktreeCleaner(UserRepository repository, StateLayout state, boolean force) {

  /** The folders of each run that has left anything. */
  Map<String, List<String>> leftovers() {
    Map<String, List<String>> byRun = new TreeMap<>();
    children(state.scratchFolders())
        .forEach(scratch -> byRun.put(StateLayout.runOf(scratch), new ArrayList<>()));
    folders(listed())
        .forEach(
            folder ->
                byRun
                    .computeIfAbsent(StateLayout.runOf(folder), run -> new ArrayList<>())
                    .add(folder.toString()));
    return byRun;
  }

  Cleanup clean(String run) {
    Map<Path, ListedWorktree> listed = listed();
    List<String> removed = new ArrayList<>();
    List<Cleanup.Kept> kept = new ArrayList<>();
    CleanClone.removeAllIn(state.scratch(run));
    for (Path folder :
        folders(listed).stream().filter(found -> StateLayout.runOf(found).equals(run)).toList()) {
      Optional<String> reason =
          force
              ? removeByForce(folder)
              : obstacle(folder, listed.get(folder))
                  .or(() -> unsavedWork(folder))
                  .or(() -> remove(folder));
      reason.ifPresentOrElse(
          why -> kept.add(new Cleanup.Kept(folder.toString(), why)),
          () -> removed.add(folder.toString()));
    }
    Path takenBack = Checkouts.in(state.root()).keptUnder().resolve(run);
    if (force && Files.exists(takenBack)) {
      empty(takenBack, false);
    }
    Cleanup branches = cleanBranches(run);
    for (Path scratch : children(state.scratchFolders())) {
      if (StateLayout.runOf(scratch).equals(run)
          && !Files.exists(state.worktree(StateLayout.nameOf(scratch)))) {
        // An empty folder brings the next clean back to a branch, which may be merged by then.
        empty(scratch, scratch.endsWith(run) && !branches.keptBranches().isEmpty());
      }
    }
    return new Cleanup(removed, kept, List.of(), List.of()).plus(branches);
  }

  private Optional<String> obstacle(Path folder, @Nullable ListedWorktree listed) {
    if (listed == null) {
      return Optional.of(
          "this repository has no record of it, so what it holds cannot be checked; remove it yourself");
    }
    if (listed.locked()) {
      return Optional.of("it is locked; see 'git worktree unlock'");
    }
    if (listed.ref().isEmpty()) {
      return Optional.of("it is on no branch, and may hold the only copy of some commits");
    }
    if (!Files.exists(folder)) {
      return Optional.empty();
    }
    if (Worktree.isHalfMade(folder, state.scratchOf(folder))) {
      return Optional.of(
          "it was left half made, so what it holds cannot be checked; resume the run, or clean by force");
    }
    if (!Files.isRegularFile(folder.resolve(".git"), NOFOLLOW_LINKS)) {
      return Optional.of("it has lost its .git file, so what it holds cannot be checked");
    }
    Git.Output status =
        repository
            .git()
            .in(folder)
            .attempt(
                "status",
                "--porcelain",
                "-z",
                "--no-renames",
                "--untracked-files=all",
                "--ignore-submodules=none");
    if (!status.succeeded()) {
      return Optional.of("git cannot read it: " + status.errors());
    }
    if (hasCommitsInSubmodules(folder)) {
      return Optional.of("a submodule in it may hold the only copy of some commits");
    }
    Optional<GitPath> edited = editedCopy(folder);
    if (edited.isPresent()) {
      return Optional.of(
          Excerpts.line(edited.get().toString(), 200)
              + " was copied in and then edited, and is on no branch");
    }
    Set<GitPath> disposable = disposable(folder);
    List<GitPath> unsaved =
        status.paths().stream()
            .map(GitPath::afterStatus)
            .filter(path -> !disposable.contains(path))
            .toList();
    return unsaved.stream()
        .findFirst()
        .map(
            path ->
                "it has changes that are not committed, such as "
                    + Excerpts.line(path.toString(), 200));
  }

  private Optional<String> unsavedWork(Path folder) {
    try {
      List<String> paths =
          Files.exists(folder)
              ? new UnsavedWork(folder, state).remaining(repository.git())
              : List.of();
      return paths.isEmpty()
          ? Optional.empty()
          : Optional.of("it has work that is on no branch: " + Excerpts.some(paths));
    } catch (IOException | MusterException e) {
      return Optional.of("what it holds cannot be checked: " + Failures.describe(e));
    }
  }

  /** Git refuses a worktree that has lost its link, but forgets one whose folder is gone. */
  private Optional<String> removeByForce(Path folder) {
    Orphans.endMarked(Orphans.markerFor(folder));
    try {
      if (Files.exists(folder, NOFOLLOW_LINKS)) {
        PortableFiles.deleteTree(folder);
      }
    } catch (IOException e) {
      return Optional.of("it could not be removed: " + Failures.describe(e));
    }
    GitCommands.removeWorktree(repository.git(), folder);
    return Optional.empty();
  }

  private boolean hasLanded(String branch) {
    try {
      return new LandedChanges(repository).include("refs/heads/" + branch);
    } catch (IOException | MusterException unknown) {
      return false;
    }
  }

  /** A submodule's objects live with the worktree, and go with it. */
  private boolean hasCommitsInSubmodules(Path folder) {
    if (!Files.exists(folder.resolve(".gitmodules"))) {
      return false;
    }
    Git.Output unpushed =
        repository
            .git()
            .in(folder)
            .attempt(
                "submodule",
                "foreach",
                "--quiet",
                "--recursive",
                "git rev-list -1 HEAD --branches --not --remotes --tags");
    return !unpushed.succeeded() || !unpushed.text().isEmpty();
  }

  /** A copy keeps its original's time, which is older than the worktree. */
  private Optional<GitPath> editedCopy(Path folder) {
    try {
      FileTime made = Files.getLastModifiedTime(folder.resolve(".git"));
      return notes(folder).copied().stream()
          .filter(
              path ->
                  TreeRecorder.attributes(folder, path)
                      .filter(
                          file ->
                              file.isRegularFile() && file.lastModifiedTime().compareTo(made) > 0)
                      .isPresent())
          .min(Comparator.comparing(GitPath::raw));
    } catch (IOException | MusterException lost) {
      return Optional.empty();
    }
  }

  private WorkspaceNotes notes(Path folder) throws IOException {
    return WorkspaceNotes.read(state.scratchOf(folder));
  }

  /** The files that we copied in, and those that commands made and nobody has changed since. */
  private Set<GitPath> disposable(Path folder) {
    try {
      WorkspaceNotes notes = notes(folder);
      Set<GitPath> paths = new HashSet<>(notes.copied());
      notes
          .byProducts()
          .forEach(
              (path, stamp) -> {
                if (stamp.equals(TreeRecorder.stamp(TreeRecorder.attributes(folder, path)))) {
                  paths.add(path);
                }
              });
      return paths;
    } catch (IOException | MusterException lost) {
      return Set.of();
    }
  }

  private Optional<String> remove(Path folder) {
    Git.Output removal =
        repository.git().attempt("worktree", "remove", "--force", folder.toString());
    return removal.succeeded()
        ? Optional.empty()
        : Optional.of("git could not remove it: " + removal.errors());
  }

  /**
   * A branch goes only if its change has landed, or a ref that stays holds all of its commits: one
   * of the user's, or for a side branch the run's own, which is therefore judged last.
   */
  private Cleanup cleanBranches(String run) {
    Git git = repository.git();
    Pattern ofRun = Pattern.compile("muster/(?:[a-z0-9-]*-)?" + Pattern.quote(run) + "(\\..+)?");
    List<String> all =
        GitCommands.branches(git, "muster/").stream()
            .filter(ofRun.asMatchPredicate())
            .sorted(Comparator.reverseOrder())
            .toList();
    List<String> removed = new ArrayList<>();
    List<Cleanup.Kept> kept = new ArrayList<>();
    for (String branch : all) {
      List<String> words =
          new ArrayList<>(
              List.of(
                  "rev-list",
                  "-1",
                  "refs/heads/" + branch,
                  "--not",
                  "--exclude=muster/*",
                  "--branches",
                  "--tags",
                  "--remotes"));
      all.stream()
          .filter(other -> branch.startsWith(other + ".") && !other.contains("."))
          .forEach(own -> words.add("refs/heads/" + own));
      if (!force && !git.run(words.toArray(String[]::new)).text().isEmpty() && !hasLanded(branch)) {
        kept.add(new Cleanup.Kept(branch, "it has work that is not merged"));
      } else if (git.attempt("branch", "--quiet", "-D", branch).succeeded()) {
        removed.add(branch);
      } else {
        kept.add(new Cleanup.Kept(branch, "it is checked out, or locked"));
      }
    }
    return new Cleanup(List.of(), List.of(), removed, kept);
  }

  private Map<Path, ListedWorktree> listed() {
    Map<Path, ListedWorktree> all = new HashMap<>();
    ListedWorktree.all(repository.git()).forEach(found -> all.put(found.folder(), found));
    return all;
  }

  private List<Path> folders(Map<Path, ListedWorktree> listed) {
    Path home = state.worktrees();
    return Stream.concat(
            listed.keySet().stream().filter(folder -> home.equals(folder.getParent())),
            children(home).stream())
        .distinct()
        .sorted()
        .toList();
  }

  private static List<Path> children(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(entry -> Files.isDirectory(entry, NOFOLLOW_LINKS)).toList();
    } catch (IOException e) {
      throw new MusterException(Failures.describe(e), e);
    }
  }

  private static void empty(Path folder, boolean keepFolder) {
    UncheckedIo.run(() -> PortableFiles.deleteTree(folder));
    if (keepFolder) {
      UncheckedIo.run(() -> Files.createDirectory(folder));
    }
  }
}
