package dev.muster.convergence.git.internal;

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
 * moved, and now and then has one worktree scanned in case an event was lost.
 */
public final class GitDiffer implements WorkspaceDiffer {
  private static final int POLLS_PER_SCAN = 6;

  private final Repository repository;
  private final BaseBranch base;
  private final FileEvents events;
  private final Store store;
  private final PairJudge judge = new PairJudge();

  /** The one that was scanned longest ago is first. */
  private final Map<Path, Worktree> open = new LinkedHashMap<>();

  private final Map<Path, Long> failedAtPoll = new HashMap<>();
  private final Map<Path, Integer> failures = new HashMap<>();
  private volatile Consumer<Path> listener = worktree -> {};
  private long polls;

  private GitDiffer(Repository repository, BaseBranch base, FileEvents events, Store store) {
    this.repository = repository;
    this.base = base;
    this.events = events;
    this.store = store;
  }

  /** Finds the repository and its base. It writes nothing yet. */
  public static GitDiffer open(
      Path project, Optional<String> base, FileEvents events, Optional<Path> scratch) {
    Repository repository = Repository.find(project);
    return new GitDiffer(
        repository,
        BaseBranch.find(repository, project, base),
        events,
        new Store(repository, scratch));
  }

  /** The same from each of the repository's worktrees, and another for any other repository. */
  public String project() {
    return Digests.hex(repository.common().toString(), 8);
  }

  @Override
  public Changes diff(Path worktree) {
    if (store.isSpent()) {
      // The others lose their feeds with it, so each needs a new look.
      List<Path> others = Immutable.without(List.copyOf(open.keySet()), worktree::equals);
      close();
      others.forEach(listener);
    }
    return snapshot(worktree).changes();
  }

  private Snapshot snapshot(Path folder) {
    Worktree known = open.get(folder);
    if (known != null) {
      try {
        return known.look(base.tips());
      } catch (MusterException e) {
        // A file vanished under us, or an object that we leaned on was pruned. Start afresh.
        forget(folder);
      }
    }
    try {
      List<String> tips = base.tips();
      Worktree worktree =
          Worktree.open(repository, store, folder, events, () -> listener.accept(folder));
      open.put(folder, worktree);
      Snapshot snapshot = worktree.look(tips);
      failures.remove(folder);
      return snapshot;
    } catch (RuntimeException e) {
      drop(folder);
      failures.merge(folder, 1, Integer::sum);
      failedAtPoll.put(folder, polls);
      throw e;
    }
  }

  @Override
  public List<PairVerdict> compare(List<Pair> pairs) {
    return judge.judge(
        pairs,
        folder ->
            Optional.ofNullable(open.get(folder))
                .flatMap(Worktree::latest)
                .orElseGet(() -> snapshot(folder)));
  }

  @Override
  public void listen(Consumer<Path> changed) {
    listener = changed;
  }

  @Override
  public Set<Path> poll(Set<Path> worktrees) {

    if (++polls % POLLS_PER_SCAN == 0 && !open.isEmpty()) {
      Map.Entry<Path, Worktree> oldest = open.entrySet().iterator().next();
      Worktree worktree = oldest.getValue();
      Path folder = oldest.getKey();
      worktree.distrust();
      open.remove(folder);
      open.put(folder, worktree);
    }
    List<String> tips;
    try {
      tips = base.tips();
    } catch (MusterException gone) {
      return worktrees;
    }
    Set<Path> stale = new LinkedHashSet<>();
    for (Path folder : worktrees) {
      Worktree worktree = open.get(folder);
      if (worktree == null ? isDueAgain(folder) : worktree.isStale(tips)) {
        stale.add(folder);
      }
    }
    return stale;
  }

  /** Each failure in a row adds a poll to the wait. */
  private boolean isDueAgain(Path folder) {
    int wait = Math.min(POLLS_PER_SCAN, failures.getOrDefault(folder, 0));
    return polls - failedAtPoll.getOrDefault(folder, 0L) >= wait;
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
    drop(worktree);
    failures.remove(worktree);
    failedAtPoll.remove(worktree);
  }

  private void drop(Path folder) {
    Worktree worktree = open.remove(folder);
    if (worktree != null) {
      worktree.close();
    }
  }

  @Override
  public void close() {
    List.copyOf(open.keySet()).forEach(this::forget);
    store.clear();
  }
}
