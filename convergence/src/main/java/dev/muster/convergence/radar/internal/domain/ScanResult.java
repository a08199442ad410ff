package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.core.machine.internal.Immutable;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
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
 */
public record ScanResult(
    Map<String, Changes> changes,
    Map<String, String> unreadable,
    Map<SessionPair, PairVerdict> verdicts,
    Map<String, String> gone,
    Map<String, Path> folders) {
  public static final ScanResult EMPTY =
      new ScanResult(Map.of(), Map.of(), Map.of(), Map.of(), Map.of());

  public ScanResult {
    changes = Collections.unmodifiableMap(new TreeMap<>(changes));
    unreadable = Collections.unmodifiableMap(new TreeMap<>(unreadable));
    verdicts = Collections.unmodifiableMap(new TreeMap<>(verdicts));
    gone = Collections.unmodifiableMap(new TreeMap<>(gone));
    folders = Collections.unmodifiableMap(new TreeMap<>(folders));
  }

  List<String> sessions() {
    return Stream.concat(changes.keySet().stream(), unreadable.keySet().stream()).sorted().toList();
  }

  boolean has(String session) {
    return changes.containsKey(session) || unreadable.containsKey(session);
  }

  /** The files of a pair that are known to be hot or soft. */
  List<Overlap> knownOverlaps(SessionPair pair) {
    PairVerdict verdict = verdicts.get(pair);
    return verdict == null
        ? List.of()
        : Immutable.without(verdict.files(), file -> file.severity() == CollisionSeverity.UNKNOWN);
  }

  /** The known overlaps of a pair, and those found earlier that this scan could not rule out. */
  List<Overlap> overlaps(SessionPair pair, List<Overlap> earlier) {
    PairVerdict verdict = verdicts.get(pair);
    if (verdict != null && verdict.unknown().isEmpty()) {
      return verdict.files();
    }
    Map<String, Overlap> byPath = new TreeMap<>();
    Stream.concat(earlier.stream(), knownOverlaps(pair).stream())
        .forEach(file -> byPath.put(file.path(), file));
    return List.copyOf(byPath.values());
  }
}
