package dev.muster.convergence.git.internal;

import static java.util.stream.Collectors.joining;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.CollisionClassifier;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.git.internal.TrialMerges.Conflict;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.ChangeFeed;
import dev.muster.core.files.internal.FileNames;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.git.internal.Git;
import dev.muster.core.machine.internal.Immutable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows one worktree, and does again only the part of a snapshot that a change calls for. */
final class WorktreeReader implements AutoCloseable {
  private final Git git;
  private final ScratchRepository scratch;
  private final Path root;
  private final Path gitFolder;
  private final Path common;
  private final WorktreeIndex index;
  private final WatchedFolders folders;
  private final MergeAttributes mergeAttributes;
  private String headStamp = "";
  private String submoduleStamp = "";
  private String rulesStamp = "";
  private List<String> heads = List.of();
  private Optional<String> branch = Optional.empty();
  private RebaseInProgress rebase = RebaseInProgress.NONE;
  private List<String> setAside = List.of();

  private boolean fullReadRequested;
  private @Nullable WorktreeSnapshot latest;

  /** Finds the worktree that holds a folder, and starts to watch it. */
  WorktreeReader(
      WatchedRepository repository,
      ScratchRepository scratch,
      Path folder,
      FileEvents events,
      Runnable onChange) {
    if (!Files.isDirectory(folder)) {
      throw gone(folder);
    }
    Git.Output found =
        repository
            .gitIn(folder)
            .attempt(
                "rev-parse",
                "--path-format=absolute",
                "--git-common-dir",
                "--git-dir",
                "--show-toplevel");
    if (!found.succeeded()) {
      throw new MusterException(folder + " is not a git worktree: " + found.errors());
    }
    List<Path> places =
        Stream.of(FileNames.decode(found.bytes()).split("\n", 3))
            .map(
                line ->
                    WatchedRepository.real(
                        FileNames.path(folder.getFileSystem(), line.replaceFirst("\n\\z", ""))))
            .toList();
    common = places.get(0);
    gitFolder = places.get(1);
    root = places.get(2);
    if (!common.equals(repository.common())) {
      throw new MusterException(folder + " belongs to another repository");
    }
    Path real = WatchedRepository.real(folder);
    if (!root.equals(real) && repository.worktrees().contains(real)) {
      throw new MusterException(folder + " has lost its .git file; try git worktree repair");
    }
    this.scratch = scratch;
    git = scratch.redirect(repository.gitIn(root));
    index = new WorktreeIndex(git, scratch, root, gitFolder);
    mergeAttributes = new MergeAttributes(git);
    folders = new WatchedFolders(git, root, events, onChange);
  }

  Optional<WorktreeSnapshot> latest() {
    return Optional.ofNullable(latest);
  }

  /** Makes the next snapshot read every file, whatever the events say. */
  void requestFullRead() {
    fullReadRequested = true;
  }

  /** Whether something may have changed that no event tells of. */
  boolean isStale(List<String> tips) {
    return fullReadRequested
        || folders.eventsUnavailable()
        || latest == null
        || !latest.history().tips().equals(tips)
        || !headStamp.equals(GitStateStamps.ofHead(gitFolder, common))
        || !submoduleStamp.equals(submoduleStamp())
        || (!rebase.equals(RebaseInProgress.NONE)
            && !rebase.equals(RebaseInProgress.in(gitFolder)));
  }

  WorktreeSnapshot snapshot(List<String> tips) {
    if (!Files.exists(root.resolve(".git"))) {
      throw gone(root);
    }
    // A rebase that ends while the files are read counts, and so does one that begins.
    RebaseInProgress before = RebaseInProgress.in(gitFolder);
    updateTree();
    RebaseInProgress now =
        before.equals(RebaseInProgress.NONE) ? RebaseInProgress.in(gitFolder) : before;
    if (!now.equals(rebase)) {
      setAside = now.paths(git);
      rebase = now;
    }
    UnreadPaths unread = UnreadPaths.of(root, setAside, index.unreadable());
    String attributes = index.specialEntries().attributes() + rulesStamp;
    WorktreeSnapshot last = latest;
    if (last != null
        && index.tree().equals(last.tree())
        && last.history().heads().equals(heads)
        && last.history().tips().equals(tips)
        && last.changes().branch().equals(branch)
        && last.unread().equals(unread)
        && last.attributes().equals(attributes)) {
      return last;
    }
    latest = newSnapshot(scratch.commit(index.tree(), heads), tips, attributes, unread, last);
    return latest;
  }

  /** Brings the heads and the index's tree up to date. */
  private void updateTree() {
    ChangeFeed.Changes changed = folders.take();
    boolean readAll = changed.everything() || fullReadRequested;
    fullReadRequested = false;
    String rules = GitStateStamps.ofRules(common);
    boolean newRules =
        !rules.equals(rulesStamp) || changed.paths().stream().anyMatch(WorktreeIndex::isRuleFile);
    Optional<String> newHeadTree = readHeads();
    if (newRules && !changed.everything()) {
      folders.watchAll();
    }
    rulesStamp = rules;
    if (newRules
        || (readAll && index.isUsersIndexNewer())
        || !submoduleStamp.equals(submoduleStamp())) {
      rebuild();
      return;
    }
    if (readAll || !changed.isEmpty()) {
      index.update(readAll ? Set.of() : changed.paths());
    }
    if (index.sawRuleFile()) {
      folders.watchAll();
    }
    if (index.sawRuleFile() || newHeadTree.filter(this::mayAddUnwatchedFiles).isPresent()) {
      rebuild();
    }
  }

  /**
   * A new head can bring files that no event shows: ignored ones, or those outside a sparse
   * checkout. It brings none if it has just the paths that are known, and git looks at them all.
   */
  private boolean mayAddUnwatchedFiles(String headTree) {
    if (headTree.equals(index.tree())) {
      return false;
    }
    WorktreeIndex.SpecialEntries specialEntries = index.specialEntries();
    return !specialEntries.overlooked().isEmpty()
        || !specialEntries.submodules().isEmpty()
        || !git.attempt(
                "diff-tree",
                "-r",
                "--quiet",
                "--no-renames",
                "--diff-filter=ADT",
                headTree,
                index.tree())
            .succeeded();
  }

  private void rebuild() {
    if (latest != null) {
      folders.watchTracked();
    }
    // If this finds other submodules than were known, the next poll starts again.
    submoduleStamp = submoduleStamp();
    index.rebuild();
    mergeAttributes.forget();
  }

  /** The head's tree, if the heads have moved. */
  private Optional<String> readHeads() {
    String stamp = GitStateStamps.ofHead(gitFolder, common);
    if (stamp.equals(headStamp)) {
      return Optional.empty();
    }
    Git.Output found =
        git.attempt("rev-parse", "HEAD", "HEAD^{tree}", "--symbolic-full-name", "HEAD");
    if (!found.succeeded()) {
      throw new MusterException("its HEAD names no commit");
    }
    List<String> ids = found.text().lines().toList();
    branch =
        ids.stream()
            .filter(name -> name.startsWith("refs/heads/"))
            .map(name -> name.substring("refs/heads/".length()))
            .findFirst();
    List<String> before = heads;
    heads =
        Stream.concat(
                Stream.of(ids.get(0)),
                GitStateStamps.text(gitFolder.resolve("MERGE_HEAD"))
                    .lines()
                    .filter(id -> id.matches("[0-9a-f]{40,64}")))
            .distinct()
            .toList();
    headStamp = stamp;
    return heads.equals(before) ? Optional.empty() : Optional.of(ids.get(1));
  }

  private WorktreeSnapshot newSnapshot(
      String commit,
      List<String> tips,
      String attributes,
      UnreadPaths unread,
      @Nullable WorktreeSnapshot last) {
    BranchHistory history =
        last != null && last.history().heads().equals(heads) && last.history().tips().equals(tips)
            ? last.history()
            : BranchHistory.of(git, commit, heads, tips);
    boolean sameFiles =
        last != null
            && last.tree().equals(index.tree())
            && last.history().fork().equals(history.fork())
            && last.attributes().equals(attributes);
    Git gitWithoutAttributes = scratch.gitWithoutAttributes();
    Changes changes =
        mergeAttributes.changes(
            history.fork(),
            last != null && sameFiles
                ? last.changes().files()
                : CommitDiffs.between(gitWithoutAttributes, history.fork(), commit, List.of()));
    return new WorktreeSnapshot(
        git,
        gitWithoutAttributes,
        root,
        index.tree(),
        commit,
        history,
        attributes,
        changes
            .withRevision(commit + " " + CommitDiffs.digest(attributes + unread))
            .withBranch(branch)
            .withLinesAgainstBase(againstBase(commit, tips, changes)),
        unread);
  }

  private Map<String, List<LineRange>> againstBase(
      String commit, List<String> tips, Changes changes) {
    List<String> ahead =
        Immutable.without(tips, tip -> tip.equals(changes.base()) || changes.files().isEmpty());
    List<List<Conflict>> merges =
        TrialMerges.run(git, ahead.stream().map(tip -> commit + " " + tip).toList());
    Map<String, List<LineRange>> lines = new TreeMap<>();
    for (int i = 0; i < ahead.size(); i++) {
      // Two tips may conflict with each other, which is nobody's work.
      List<String> paths =
          merges.get(i).stream()
              .filter(conflict -> tips.size() == 1 || conflict.involves(changes, Map.of()))
              .map(Conflict::path)
              .toList();
      if (!paths.isEmpty()) {
        paths.forEach(path -> lines.putIfAbsent(path, List.of()));
        List<FileChange> ofBase =
            CommitDiffs.between(
                scratch.gitWithoutAttributes(), changes.base(), ahead.get(i), paths);
        CollisionClassifier.classify(changes, Changes.of(changes.base(), ofBase)).files().stream()
            .filter(Overlap::isHot)
            .forEach(file -> lines.replace(file.path(), file.ranges()));
      }
    }
    return lines;
  }

  private String submoduleStamp() {
    return index.specialEntries().submodules().stream()
        .map(path -> GitStateStamps.ofSubmodule(FileNames.resolve(root, path)))
        .collect(joining("\n"));
  }

  private static MusterException gone(Path folder) {
    return new MusterException("its folder " + folder + " is gone");
  }

  @Override
  public void close() {
    folders.close();
    index.close();
  }
}
