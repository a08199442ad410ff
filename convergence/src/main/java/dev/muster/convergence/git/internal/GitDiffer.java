package dev.muster.convergence.git.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.core.MusterException;
import dev.muster.core.files.internal.Digests;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.core.machine.internal.Immutable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Reads worktrees with git, and lets a real merge judge them.
 *
 * <p>Each worktree is recorded as a commit, through an index and an object folder of our own, so
 * that git's diff and merge see committed, uncommitted and untracked work alike. File events say
 * which paths to record again. A poll reads the few small files that tell whether a branch has
 * moved, and now and then has one worktree read in full, in case an event was lost.
 */
public final class GitDiffer implements WorkspaceDiffer {
  private static final int POLLS_PER_FULL_READ = 6;
  private static final Retry NO_FAILURE = new Retry(0, 0);

  private final WatchedRepository repository;
  private final BaseBranch base;
  private final FileEvents events;
  private final ScratchRepository scratch;
  private final SnapshotComparer comparer = new SnapshotComparer();

  /** The one whose last full read is oldest is first. */
  private final Map<Path, WorktreeReader> readers = new LinkedHashMap<>();

  private final Map<Path, Retry> retries = new HashMap<>();
  private volatile Consumer<Path> listener = worktree -> {};
  private long polls;

  /** Each failure in a row adds a poll to the wait before a worktree is read again. */
  private record Retry(int failures, long atPoll) {}

  /** Finds the repository and its base. It writes nothing yet. */
  public GitDiffer(
      Path project, Optional<String> base, FileEvents events, Optional<Path> scratchParent) {
    this.repository = new WatchedRepository(project);
    this.base = new BaseBranch(repository, project, base);
    this.events = events;
    this.scratch = new ScratchRepository(repository, scratchParent);
  }

  /** The same from each of the repository's worktrees, and another for any other repository. */
  public String project() {
    return Digests.hex(repository.common().toString(), 8);
  }

  @Override
  public Changes diff(Path worktree) {
    if (scratch.needsClearing()) {
      // The others lose their feeds with it, so each must be read again.
      List<Path> others = Immutable.without(List.copyOf(readers.keySet()), worktree::equals);
      close();
      others.forEach(listener);
    }
    return snapshot(worktree).changes();
  }

  private WorktreeSnapshot snapshot(Path folder) {
    WorktreeReader known = readers.get(folder);
    if (known != null) {
      try {
        return known.snapshot(base.tips());
      } catch (MusterException e) {
        // A file vanished under us, or an object that we relied on was pruned. Start afresh.
        forget(folder);
      }
    }
    try {
      List<String> tips = base.tips();
      WorktreeReader reader =
          new WorktreeReader(repository, scratch, folder, events, () -> listener.accept(folder));
      readers.put(folder, reader);
      WorktreeSnapshot snapshot = reader.snapshot(tips);
      retries.remove(folder);
      return snapshot;
    } catch (RuntimeException e) {
      closeReader(folder);
      int failures = retries.getOrDefault(folder, NO_FAILURE).failures() + 1;
      retries.put(folder, new Retry(failures, polls + Math.min(POLLS_PER_FULL_READ, failures)));
      throw e;
    }
  }

  @Override
  public List<PairVerdict> compare(List<Pair> pairs) {
    return comparer.compare(
        pairs,
        folder ->
            Optional.ofNullable(readers.get(folder))
                .flatMap(WorktreeReader::latest)
                .orElseGet(() -> snapshot(folder)));
  }

  /** These sessions' worktrees, as they were last read. It does not block. */
  public ScannedWorktrees scanned(Map<String, Path> folders) {
    Map<String, WorktreeSnapshot> snapshots = new HashMap<>();
    folders.forEach(
        (session, folder) ->
            Optional.ofNullable(readers.get(folder))
                .flatMap(WorktreeReader::latest)
                .ifPresent(snapshot -> snapshots.put(session, snapshot)));
    return new ScannedWorktrees(snapshots, scratch.folderIfMade());
  }

  @Override
  public void listen(Consumer<Path> changed) {
    listener = changed;
  }

  @Override
  public Set<Path> poll(Set<Path> worktrees) {
    if (++polls % POLLS_PER_FULL_READ == 0 && !readers.isEmpty()) {
      Path oldest = readers.keySet().iterator().next();
      WorktreeReader reader = requireNonNull(readers.remove(oldest));
      reader.requestFullRead();
      readers.put(oldest, reader);
    }
    List<String> tips;
    try {
      tips = base.tips();
    } catch (MusterException gone) {
      return worktrees;
    }
    Set<Path> stale = new LinkedHashSet<>();
    for (Path folder : worktrees) {
      WorktreeReader reader = readers.get(folder);
      if (reader == null
          ? polls >= retries.getOrDefault(folder, NO_FAILURE).atPoll()
          : reader.isStale(tips)) {
        stale.add(folder);
      }
    }
    return stale;
  }

  @Override
  public List<Path> worktrees() {
    return repository.worktrees();
  }

  @Override
  public boolean isGone(Path worktree) {
    return Files.notExists(worktree);
  }

  @Override
  public void forget(Path worktree) {
    closeReader(worktree);
    retries.remove(worktree);
  }

  private void closeReader(Path folder) {
    WorktreeReader reader = readers.remove(folder);
    if (reader != null) {
      reader.close();
    }
  }

  @Override
  public void close() {
    List.copyOf(readers.keySet()).forEach(this::forget);
    scratch.clear();
  }
}
