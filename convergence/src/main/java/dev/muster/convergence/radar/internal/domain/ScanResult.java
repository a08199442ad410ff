package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one scan of the worktrees found.
 *
 * @param changes of each session that could be read
 * @param unreadable why each of the others could not
 * @param verdicts for every pair of sessions that could be read
 * @param gone the sessions that the host named and whose folders are not there, each with words
 *     that say so
 * @param folders of each session that was scanned
 * @param trials what the project's check says of the pairs that {@link #needsTrial}; none if the
 *     radar has no check
 */
public record ScanResult(
    Map<String, Changes> changes,
    Map<String, String> unreadable,
    Map<SessionPair, PairVerdict> verdicts,
    Map<String, String> gone,
    Map<String, String> folders,
    Map<SessionPair, PairVerdict> trials) {
  public static final ScanResult EMPTY =
      new ScanResult(Map.of(), Map.of(), Map.of(), Map.of(), Map.of());

  public ScanResult {
    changes = Collections.unmodifiableMap(new TreeMap<>(changes));
    unreadable = Collections.unmodifiableMap(new TreeMap<>(unreadable));
    verdicts = Collections.unmodifiableMap(new TreeMap<>(verdicts));
    gone = Collections.unmodifiableMap(new TreeMap<>(gone));
    folders = Collections.unmodifiableMap(new TreeMap<>(folders));
  }

  /** A scan with no trial merges. */
  public ScanResult(
      Map<String, Changes> changes,
      Map<String, String> unreadable,
      Map<SessionPair, PairVerdict> verdicts,
      Map<String, String> gone,
      Map<String, String> folders) {
    this(changes, unreadable, verdicts, gone, folders, Map.of());
  }

  ScanResult withTrials(Map<SessionPair, PairVerdict> tried) {
    return new ScanResult(changes, unreadable, verdicts, gone, folders, tried);
  }

  /** The sessions that have changed something, in order. */
  public List<String> withWork() {
    return changes.keySet().stream().filter(this::hasWork).toList();
  }

  private boolean hasWork(String session) {
    Changes work = changes.get(session);
    return work != null && !work.files().isEmpty();
  }

  boolean mergesCleanly(SessionPair pair) {
    PairVerdict verdict = verdicts.get(pair);
    return verdict != null
        && verdict.unknown().isEmpty()
        && verdict.files().stream().noneMatch(Overlap::isHot);
  }

  /** Whether a pair's merge is like neither, and only building it can tell more. */
  boolean needsTrial(SessionPair pair) {
    return mergesCleanly(pair)
        && hasWork(pair.a())
        && hasWork(pair.b())
        && !Objects.equals(folders.get(pair.a()), folders.get(pair.b()));
  }

  /** Why a pair that was compared may have more than its {@link #knownOverlaps}. */
  Optional<String> doubt(SessionPair pair) {
    return verdictsOf(pair).flatMap(verdict -> verdict.unknown().stream()).findFirst();
  }

  private Stream<PairVerdict> verdictsOf(SessionPair pair) {
    return Stream.concat(
        Stream.ofNullable(verdicts.get(pair)), Stream.ofNullable(trials.get(pair)));
  }

  List<String> sessions() {
    return Stream.concat(changes.keySet().stream(), unreadable.keySet().stream()).sorted().toList();
  }

  boolean has(String session) {
    return changes.containsKey(session) || unreadable.containsKey(session);
  }

  /** The files of a pair that are known to be hot or soft. */
  List<Overlap> knownOverlaps(SessionPair pair) {
    return verdictsOf(pair)
        .flatMap(verdict -> verdict.files().stream())
        .filter(file -> file.severity() != CollisionSeverity.UNKNOWN)
        .sorted(Comparator.comparing(Overlap::path))
        .toList();
  }

  /** The known overlaps of a pair, and those found earlier that this scan could not rule out. */
  List<Overlap> overlaps(SessionPair pair, List<Overlap> earlier) {
    PairVerdict verdict = verdicts.get(pair);
    boolean compared = verdict != null && verdict.unknown().isEmpty();
    if (compared && doubt(pair).isEmpty()) {
      return knownOverlaps(pair);
    }
    Map<String, Overlap> byPath = new TreeMap<>();
    Stream.concat(
            earlier.stream().filter(file -> !compared || file.check().isPresent()),
            knownOverlaps(pair).stream())
        .forEach(file -> byPath.put(file.path(), file));
    return List.copyOf(byPath.values());
  }
}
