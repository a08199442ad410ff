package dev.muster.convergence.radar.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.collision.spi.CollisionRule;
import dev.muster.convergence.radar.internal.domain.Couple;
import dev.muster.convergence.radar.internal.domain.Picture;
import dev.muster.core.MusterException;
import dev.muster.core.internal.Failures;
import dev.muster.core.machine.internal.Immutable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Function;

/**
 * Takes pictures through the differ, and asks again only about what may have changed. It blocks,
 * and is used by one thread at a time.
 */
final class Surveyor {
  private final WorkspaceDiffer differ;
  private final List<CollisionRule> rules;
  private final boolean discovers;
  private final Function<List<Path>, Set<Path>> except;
  private final Map<Path, Changes> read = new HashMap<>();
  private final Map<Path, String> unreadable = new HashMap<>();
  private Map<String, Path> sessions = Map.of();
  private List<Path> discovered = List.of();
  private Picture last = Picture.EMPTY;

  /**
   * What to look at.
   *
   * @param named the sessions that the host has named
   * @param changed the worktrees that the differ has told of
   * @param all whether to ask about every worktree
   * @param poll whether a poll is due
   */
  record Request(Map<String, Path> named, Set<Path> changed, boolean all, boolean poll) {}

  Surveyor(
      WorkspaceDiffer differ,
      List<CollisionRule> rules,
      boolean discovers,
      Function<List<Path>, Set<Path>> except) {
    this.except = except;
    this.differ = differ;
    this.rules = rules;
    this.discovers = discovers;
  }

  /** The last picture itself, if there was nothing to look at. */
  Picture survey(Request request) {
    if (discovers && (request.all() || request.poll())) {
      List<Path> all = differ.worktrees();
      discovered = Immutable.without(all, except.apply(all)::contains);
    }
    Map<String, Path> now =
        SessionNames.of(request.named(), Immutable.without(discovered, differ::isGone));
    Map<String, String> gone = new TreeMap<>();
    request
        .named()
        .forEach(
            (name, folder) -> {
              if (differ.isGone(folder)) {
                now.remove(name);
                gone.put(name, "its folder " + folder + " is gone");
              }
            });
    Set<Path> folders = new LinkedHashSet<>(now.values());
    for (Path folder : sessions.values()) {
      if (!folders.contains(folder)
          && (read.remove(folder) != null || unreadable.remove(folder) != null)) {
        differ.forget(folder);
      }
    }
    Set<Path> stale = new HashSet<>(request.changed());
    if (request.poll()) {
      stale.addAll(differ.poll(Collections.unmodifiableSet(folders)));
    }
    List<Path> due =
        folders.stream()
            .filter(
                folder ->
                    request.all()
                        || stale.contains(folder)
                        || !(read.containsKey(folder) || unreadable.containsKey(folder)))
            .toList();
    if (due.isEmpty() && now.equals(sessions) && gone.equals(last.gone())) {
      return last;
    }
    due.forEach(this::read);
    last = compare(now, gone);
    sessions = now;
    return last;
  }

  private void read(Path folder) {
    stopIfInterrupted();
    try {
      read.put(folder, requireNonNull(differ.diff(folder), "the differ gave no changes"));
      unreadable.remove(folder);
    } catch (RuntimeException e) {
      read.remove(folder);
      unreadable.put(folder, Failures.describe(e));
    }
  }

  private Picture compare(Map<String, Path> now, Map<String, String> gone) {
    Map<String, Changes> changes = new TreeMap<>();
    Map<String, String> broken = new TreeMap<>();
    Set<String> same = new HashSet<>();
    now.forEach(
        (name, folder) -> {
          Changes found = read.get(folder);
          if (found == null) {
            broken.put(name, requireNonNull(unreadable.get(folder)));
          } else {
            changes.put(name, found);
            if (found.equals(last.changes().get(name)) && folder.equals(sessions.get(name))) {
              same.add(name);
            }
          }
        });
    Map<Couple, PairVerdict> verdicts = new HashMap<>();
    Map<Couple, WorkspaceDiffer.Pair> open = new LinkedHashMap<>();
    for (Couple couple : Couple.among(List.copyOf(changes.keySet()))) {
      PairVerdict known = last.verdicts().get(couple);
      Path a = requireNonNull(now.get(couple.a()));
      Path b = requireNonNull(now.get(couple.b()));
      if (a.equals(b)) {
        verdicts.put(couple, PairVerdict.of(List.of()));
      } else if (known != null
          && known.unknown().isEmpty()
          && same.contains(couple.a())
          && same.contains(couple.b())) {
        verdicts.put(couple, known);
      } else {
        open.put(
            couple,
            new WorkspaceDiffer.Pair(
                a, requireNonNull(read.get(a)), b, requireNonNull(read.get(b))));
      }
    }
    Iterator<PairVerdict> judged = judge(List.copyOf(open.values())).iterator();
    open.forEach((couple, pair) -> verdicts.put(couple, withRules(judged.next(), pair)));
    stopIfInterrupted();
    return new Picture(changes, broken, verdicts, gone);
  }

  private List<PairVerdict> judge(List<WorkspaceDiffer.Pair> pairs) {
    try {
      List<PairVerdict> verdicts = pairs.isEmpty() ? List.of() : List.copyOf(differ.compare(pairs));
      if (verdicts.size() != pairs.size()) {
        throw new MusterException(
            "the differ gave " + verdicts.size() + " verdicts for " + pairs.size() + " pairs");
      }
      return verdicts;
    } catch (RuntimeException e) {
      return Collections.nCopies(pairs.size(), PairVerdict.unknown(Failures.describe(e)));
    }
  }

  private PairVerdict withRules(PairVerdict verdict, WorkspaceDiffer.Pair pair) {
    List<Overlap> files = new ArrayList<>(verdict.files());
    Optional<String> unknown = verdict.unknown();
    for (CollisionRule rule : rules) {
      try {
        files.addAll(List.copyOf(rule.check(pair.changesA(), pair.changesB())));
      } catch (RuntimeException e) {
        unknown = unknown.or(() -> Optional.of("a collision rule failed: " + Failures.describe(e)));
      }
    }
    return new PairVerdict(files, unknown);
  }

  /** What fails because we are closing says nothing about a worktree. */
  private static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the look was interrupted");
    }
  }
}
