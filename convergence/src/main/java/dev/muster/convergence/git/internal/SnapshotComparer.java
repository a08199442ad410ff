package dev.muster.convergence.git.internal;

import static java.util.stream.Collectors.toSet;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.FileChange;
import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.domain.CollisionClassifier;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.git.internal.TrialMerges.Conflict;
import dev.muster.core.MusterException;
import dev.muster.core.git.internal.Git;
import dev.muster.core.internal.Failures;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Compares pairs of snapshots. The classifier gives the lines, and git's merge says which files are
 * hot. A pair that has nothing in common is not merged at all.
 *
 * <p>Where two worktrees left the base at different commits, their merge also carries the base's
 * commits in between. A conflict counts against the pair only if each one's own work has a part in
 * it.
 */
final class SnapshotComparer {
  private final Map<List<?>, String> mergeBases = new LruCache<>(1024);
  private final Map<List<?>, Changes> diffs = new LruCache<>(1024);
  private final Map<List<?>, Set<String>> pathsInOneFork = new LruCache<>(256);
  private final Map<List<?>, Map<String, String>> moves = new LruCache<>(256);

  private final GitSources sources = new GitSources();

  /** A pair on its way to a verdict. */
  private static final class Comparison {
    final WorktreeSnapshot a;
    final WorktreeSnapshot b;
    final List<Conflict> conflicts = new ArrayList<>();
    List<Overlap> predicted = List.of();
    Optional<String> failure = Optional.empty();

    Comparison(WorktreeSnapshot a, WorktreeSnapshot b) {
      this.a = a;
      this.b = b;
    }

    boolean sameFork() {
      return a.history().fork().equals(b.history().fork());
    }

    List<String> forks() {
      return List.of(a.history().fork(), b.history().fork());
    }
  }

  List<PairVerdict> compare(
      List<WorkspaceDiffer.Pair> pairs, Function<Path, WorktreeSnapshot> snapshots) {
    List<Supplier<PairVerdict>> verdicts = new ArrayList<>();
    Map<String, List<Comparison>> byAttributes = new LinkedHashMap<>();
    for (WorkspaceDiffer.Pair pair : pairs) {
      try {
        Comparison next =
            new Comparison(snapshots.apply(pair.worktreeA()), snapshots.apply(pair.worktreeB()));
        if (predict(next)) {
          checkouts(next)
              .map(WorktreeSnapshot::attributes)
              .forEach(
                  attributes ->
                      byAttributes.computeIfAbsent(attributes, key -> new ArrayList<>()).add(next));
        }
        verdicts.add(() -> UnreadPaths.markUnknown(withNames(verdict(next), next), next.a, next.b));
      } catch (MusterException e) {
        verdicts.add(() -> PairVerdict.unknown(Failures.describe(e)));
      }
    }
    byAttributes.forEach(SnapshotComparer::merge);
    return verdicts.stream().map(Supplier::get).toList();
  }

  /** Whether the pair must be merged. */
  private boolean predict(Comparison pair) {
    Changes a = pair.a.changes();
    Changes b = pair.b.changes();
    if (pair.a.root().equals(pair.b.root()) || a.files().isEmpty() || b.files().isEmpty()) {
      return false;
    }
    if (pair.a.history().sharesWorkWith(pair.b.history())) {
      Set<String> both = paths(a);
      both.retainAll(paths(b));
      pair.predicted =
          classifySinceMergeBase(pair, Set.of()).stream()
              .filter(file -> pair.sameFork() || both.contains(file.path()))
              .toList();
      return true;
    }
    PairVerdict verdict = CollisionClassifier.classify(a, b);
    pair.predicted =
        verdict.unknown().isEmpty() ? verdict.files() : reclassifyUnknown(pair, verdict.files());
    return !pair.predicted.isEmpty()
        || movesUnder(a, b)
        || movesUnder(b, a)
        || baseMayHaveMoved(pair);
  }

  /** Measures again, from the commit that both have, the files that the base changed in between. */
  private List<Overlap> reclassifyUnknown(Comparison pair, List<Overlap> files) {
    Set<String> unknown =
        files.stream()
            .filter(file -> file.severity() == CollisionSeverity.UNKNOWN)
            .map(Overlap::path)
            .collect(toSet());
    Set<String> paths = new TreeSet<>(unknown);
    Stream.of(pair.a, pair.b)
        .flatMap(side -> side.changes().files().stream())
        .filter(change -> unknown.contains(change.path()))
        .forEach(change -> paths.add(change.origin()));
    Map<String, Overlap> better = new HashMap<>();
    classifySinceMergeBase(pair, paths).forEach(file -> better.put(file.path(), file));
    return files.stream()
        .map(file -> unknown.contains(file.path()) ? better.getOrDefault(file.path(), file) : file)
        .toList();
  }

  /** Whether one may have moved a folder in which the other puts a file. */
  private static boolean movesUnder(Changes mover, Changes adder) {
    return mover.files().stream().anyMatch(FileChange::isMoved)
        && adder.files().stream().anyMatch(change -> change.isAdded() || change.isMoved());
  }

  /**
   * Whether each changed a file that the other's fork lacks, which may be one file under two names.
   */
  private boolean baseMayHaveMoved(Comparison pair) {
    if (pair.sameFork()) {
      return false;
    }
    Set<String> paths =
        pathsInOneFork.computeIfAbsent(
            pair.forks(),
            key ->
                betweenForks(pair, false)
                    .filter(change -> change.isAdded() || change.isDeleted())
                    .map(FileChange::path)
                    .collect(toSet()));
    return !Collections.disjoint(paths, paths(pair.a.changes()))
        && !Collections.disjoint(paths, paths(pair.b.changes()));
  }

  /** Where to merge. Either may be merged into the other, under that one's attributes. */
  private static Stream<WorktreeSnapshot> checkouts(Comparison pair) {
    return pair.a.attributes().equals(pair.b.attributes())
        ? Stream.of(pair.a)
        : Stream.of(pair.a, pair.b);
  }

  /** One bad pair ends git's whole batch, so then each is tried alone. */
  private static void merge(String attributes, List<Comparison> pairs) {
    Comparison first = pairs.get(0);
    Git git = first.a.attributes().equals(attributes) ? first.a.git() : first.b.git();
    try {
      List<List<Conflict>> results =
          TrialMerges.run(
              git, pairs.stream().map(pair -> pair.a.commit() + " " + pair.b.commit()).toList());
      for (int i = 0; i < pairs.size(); i++) {
        pairs.get(i).conflicts.addAll(results.get(i));
      }
    } catch (MusterException e) {
      if (pairs.size() == 1 || Thread.currentThread().isInterrupted()) {
        pairs.forEach(pair -> pair.failure = Optional.of(Failures.describe(e)));
      } else {
        pairs.forEach(pair -> merge(attributes, List.of(pair)));
      }
    }
  }

  private PairVerdict verdict(Comparison pair) {
    if (pair.failure.isPresent()) {
      return PairVerdict.unknown(pair.failure.get());
    }
    Map<String, Overlap> predicted = new HashMap<>();
    List<Overlap> files = new ArrayList<>();
    for (Overlap file : pair.predicted) {
      predicted.put(file.path(), file);
      files.add(
          file.severity() == CollisionSeverity.SOFT
              ? file
              : new Overlap(
                  file.path(), CollisionSeverity.SOFT, Overlap.CONTENT, file.ranges(), List.of()));
    }
    try {
      for (Conflict conflict : pair.conflicts) {
        Overlap prediction = predicted.get(conflict.path());
        if (prediction != null
            && conflict.kind().equals(Overlap.BINARY)
            && prediction.kind().equals(Overlap.CONTENT)) {
          files.add(Overlap.of(conflict.path(), CollisionSeverity.HOT, Overlap.BINARY));
        } else if (prediction != null && prediction.isHot()) {
          files.add(prediction);
        } else if (prediction != null || involvesBoth(pair, conflict)) {
          files.add(
              new Overlap(
                  conflict.path(),
                  CollisionSeverity.HOT,
                  conflict.kind(),
                  prediction == null ? List.of() : prediction.ranges(),
                  List.of()));
        }
      }
      return PairVerdict.of(files);
    } catch (MusterException e) {
      return PairVerdict.unknown(Failures.describe(e));
    }
  }

  private PairVerdict withNames(PairVerdict verdict, Comparison pair) {
    if (pair.a.root().equals(pair.b.root())
        || pair.a.changes().files().isEmpty()
        || pair.b.changes().files().isEmpty()) {
      return verdict;
    }
    try {
      boolean shared = pair.a.history().sharesWorkWith(pair.b.history());
      return sources.withRemovedNames(
          verdict,
          pair.a.gitWithoutAttributes(),
          shared ? since(mergeBase(pair), pair.a, Set.of()) : pair.a.changes(),
          shared ? since(mergeBase(pair), pair.b, Set.of()) : pair.b.changes());
    } catch (MusterException e) {
      return new PairVerdict(verdict.files(), Optional.of(Failures.describe(e)));
    }
  }

  private boolean involvesBoth(Comparison pair, Conflict conflict) {
    if (pair.sameFork()) {
      return true;
    }
    Map<String, String> aliases =
        baseMayHaveMoved(pair)
            ? moves.computeIfAbsent(pair.forks(), key -> aliases(pair))
            : Map.of();
    return conflict.involves(pair.a.changes(), aliases)
        && conflict.involves(pair.b.changes(), aliases);
  }

  private static Map<String, String> aliases(Comparison pair) {
    Map<String, String> aliases = new HashMap<>();
    betweenForks(pair, true)
        .filter(FileChange::isMoved)
        .forEach(
            change -> {
              aliases.put(change.origin(), change.path());
              aliases.put(change.path(), change.origin());
            });
    return aliases;
  }

  private static Stream<FileChange> betweenForks(Comparison pair, boolean moves) {
    return CommitDiffs.names(pair.a.git(), pair.a.history().fork(), pair.b.history().fork(), moves)
        .stream();
  }

  private String mergeBase(Comparison pair) {
    return mergeBases.computeIfAbsent(
        List.of(pair.a.history().heads(), pair.b.history().heads()),
        key ->
            BranchHistory.mergeBase(
                pair.a.git(),
                pair.a.commit(),
                List.of(pair.b.commit()),
                "they have no commit in common"));
  }

  /** At least for these paths; for none, all. */
  private List<Overlap> classifySinceMergeBase(Comparison pair, Set<String> paths) {
    String shared = mergeBase(pair);
    return CollisionClassifier.classify(since(shared, pair.a, paths), since(shared, pair.b, paths))
        .files();
  }

  private Changes since(String commit, WorktreeSnapshot side, Set<String> paths) {
    return commit.equals(side.history().fork())
        ? side.changes()
        : diffs.computeIfAbsent(
            List.of(commit, side.commit(), paths),
            key ->
                Changes.of(
                    commit,
                    CommitDiffs.between(
                        side.gitWithoutAttributes(), commit, side.commit(), paths)));
  }

  private static Set<String> paths(Changes changes) {
    Set<String> paths = new HashSet<>();
    changes.files().forEach(change -> Collections.addAll(paths, change.path(), change.origin()));
    return paths;
  }
}
