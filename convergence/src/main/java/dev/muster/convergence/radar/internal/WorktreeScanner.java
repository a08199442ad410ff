package dev.muster.convergence.radar.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.collision.spi.CollisionRule;
import dev.muster.convergence.radar.internal.domain.ScanResult;
import dev.muster.convergence.radar.internal.domain.SessionPair;
import dev.muster.core.MusterException;
import dev.muster.core.internal.Failures;
import dev.muster.core.machine.internal.Immutable;
import java.io.IOException;
import java.nio.file.Files;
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
import java.util.stream.IntStream;

/**
 * Scans worktrees through the differ, and asks again only about what may have changed. It blocks,
 * and is used by one thread at a time.
 */
final class WorktreeScanner {
  private final WorkspaceDiffer differ;
  private final RadarDriver.Settings settings;
  private final Map<Path, Changes> changesByFolder = new HashMap<>();
  private final Map<Path, String> unreadable = new HashMap<>();
  private Map<String, Path> sessions = Map.of();
  private List<Path> discovered = List.of();
  private ScanResult last = ScanResult.EMPTY;

  /**
   * What to scan.
   *
   * @param named the sessions that the host has named
   * @param changed the worktrees that the differ has told of
   * @param all whether to ask about every worktree
   * @param poll whether a poll is due
   */
  record Request(Map<String, Path> named, Set<Path> changed, boolean all, boolean poll) {}

  WorktreeScanner(WorkspaceDiffer differ, RadarDriver.Settings settings) {
    this.differ = differ;
    this.settings = settings;
  }

  /** The last result itself, if nothing may have changed. */
  ScanResult scan(Request request) {
    if (settings.allWorktrees() && (request.all() || request.poll())) {
      List<Path> all = differ.worktrees();
      discovered = Immutable.without(all, settings.except().apply(all)::contains);
    }
    Map<String, Path> watched =
        nameSessions(request.named(), Immutable.without(discovered, differ::isGone));
    Map<String, String> gone = new TreeMap<>();
    request
        .named()
        .forEach(
            (name, folder) -> {
              if (differ.isGone(folder)) {
                watched.remove(name);
                gone.put(name, "its folder " + folder + " is gone");
              }
            });
    Set<Path> folders = new LinkedHashSet<>(watched.values());
    for (Path folder : sessions.values()) {
      if (!folders.contains(folder)
          && (changesByFolder.remove(folder) != null || unreadable.remove(folder) != null)) {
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
                        || !(changesByFolder.containsKey(folder) || unreadable.containsKey(folder)))
            .toList();
    if (due.isEmpty() && watched.equals(sessions) && gone.equals(last.gone())) {
      return last;
    }
    due.forEach(this::read);
    last = buildResult(watched, gone);
    sessions = watched;
    return last;
  }

  private void read(Path folder) {
    stopIfInterrupted();
    try {
      changesByFolder.put(
          folder, requireNonNull(differ.diff(folder), "the differ gave no changes"));
      unreadable.remove(folder);
    } catch (RuntimeException e) {
      changesByFolder.remove(folder);
      unreadable.put(folder, Failures.describe(e));
    }
  }

  private ScanResult buildResult(Map<String, Path> watched, Map<String, String> gone) {
    Map<String, Changes> changes = new TreeMap<>();
    Map<String, String> unreadableSessions = new TreeMap<>();
    Set<String> same = new HashSet<>();
    watched.forEach(
        (name, folder) -> {
          Changes found = changesByFolder.get(folder);
          if (found == null) {
            unreadableSessions.put(name, requireNonNull(unreadable.get(folder)));
          } else {
            changes.put(name, found);
            if (found.equals(last.changes().get(name)) && folder.equals(sessions.get(name))) {
              same.add(name);
            }
          }
        });
    Map<SessionPair, PairVerdict> verdicts = new HashMap<>();
    Map<SessionPair, WorkspaceDiffer.Pair> toCompare = new LinkedHashMap<>();
    for (SessionPair pair : SessionPair.among(List.copyOf(changes.keySet()))) {
      PairVerdict known = last.verdicts().get(pair);
      Path a = requireNonNull(watched.get(pair.a()));
      Path b = requireNonNull(watched.get(pair.b()));
      if (a.equals(b)) {
        verdicts.put(pair, PairVerdict.of(List.of()));
      } else if (known != null
          && known.unknown().isEmpty()
          && same.contains(pair.a())
          && same.contains(pair.b())) {
        verdicts.put(pair, known);
      } else {
        toCompare.put(
            pair,
            new WorkspaceDiffer.Pair(
                a,
                requireNonNull(changesByFolder.get(a)),
                b,
                requireNonNull(changesByFolder.get(b))));
      }
    }
    Iterator<PairVerdict> compared = compareAll(List.copyOf(toCompare.values())).iterator();
    toCompare.forEach(
        (pair, worktrees) -> verdicts.put(pair, withRules(compared.next(), worktrees)));
    stopIfInterrupted();
    return new ScanResult(changes, unreadableSessions, verdicts, gone, watched);
  }

  private List<PairVerdict> compareAll(List<WorkspaceDiffer.Pair> pairs) {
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

  private PairVerdict withRules(PairVerdict verdict, WorkspaceDiffer.Pair worktrees) {
    List<Overlap> files = new ArrayList<>(verdict.files());
    Optional<String> unknown = verdict.unknown();
    for (CollisionRule rule : settings.rules()) {
      try {
        files.addAll(List.copyOf(rule.check(worktrees.changesA(), worktrees.changesB())));
      } catch (RuntimeException e) {
        unknown = unknown.or(() -> Optional.of("a collision rule failed: " + Failures.describe(e)));
      }
    }
    return new PairVerdict(files, unknown);
  }

  /** What fails because we are closing says nothing about a worktree. */
  private static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the scan was interrupted");
    }
  }

  /**
   * A worktree that the host has not named gets its folder's last name, or as many of its last
   * names as tell it from the others.
   */
  private static Map<String, Path> nameSessions(Map<String, Path> named, List<Path> discovered) {
    Map<String, Path> all = new TreeMap<>(named);
    List<Path> waiting =
        discovered.stream()
            .distinct()
            .filter(folder -> named.values().stream().noneMatch(other -> isSame(folder, other)))
            .toList();
    for (int names = 1; !waiting.isEmpty(); names++) {
      Map<String, List<Path>> byName = new TreeMap<>();
      for (Path folder : waiting) {
        byName.computeIfAbsent(lastNames(folder, names), name -> new ArrayList<>()).add(folder);
      }
      List<Path> alike = new ArrayList<>();
      for (Map.Entry<String, List<Path>> entry : byName.entrySet()) {
        for (Path folder : entry.getValue()) {
          if (names > folder.getNameCount()) {
            all.put(entry.getKey() + " (" + all.size() + ")", folder);
          } else if (entry.getValue().size() > 1
              || all.putIfAbsent(entry.getKey(), folder) != null) {
            alike.add(folder);
          }
        }
      }
      waiting = alike;
    }
    return all;
  }

  private static boolean isSame(Path a, Path b) {
    try {
      return a.equals(b) || Files.isSameFile(a, b);
    } catch (IOException gone) {
      return false;
    }
  }

  private static String lastNames(Path folder, int names) {
    int count = folder.getNameCount();
    return IntStream.range(Math.max(0, count - names), count)
        .mapToObj(i -> folder.getName(i).toString().replace('\n', ' '))
        .collect(joining("/"));
  }
}
