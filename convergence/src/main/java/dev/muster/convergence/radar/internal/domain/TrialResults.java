package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.collision.domain.FailedCheck;
import dev.muster.convergence.collision.domain.PairVerdict;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What trial merges have said of pairs. A verdict holds until a worktree that it rests on changes.
 */
public record TrialResults(Map<SessionPair, Tried> byPair) {
  public static final TrialResults NONE = new TrialResults(Map.of());

  private static final PairVerdict NOT_TRIED =
      PairVerdict.unknown("their merge has not been checked since they last changed");

  /** A verdict, and the revisions of the sessions that it rests on. */
  record Tried(PairVerdict verdict, Map<String, String> revisions) {
    boolean holdsIn(ScanResult scan) {
      return revisions.equals(revisionsOf(scan, revisions.keySet()));
    }
  }

  /** The scan, with a verdict for each pair that only a trial merge can clear. */
  public ScanResult addTo(ScanResult scan) {
    Map<SessionPair, PairVerdict> trials = new TreeMap<>();
    scan.verdicts().keySet().stream()
        .filter(scan::needsTrial)
        .forEach(pair -> trials.put(pair, verdict(pair, scan).orElse(NOT_TRIED)));
    return scan.withTrials(trials);
  }

  /**
   * The pairs of these sessions that are to be tried.
   *
   * @param again whether also those that were tried and stayed unknown
   */
  public List<SessionPair> wanted(ScanResult scan, List<String> sessions, boolean again) {
    return SessionPair.among(sessions).stream()
        .filter(scan::needsTrial)
        .filter(
            pair -> verdict(pair, scan).map(it -> again && it.unknown().isPresent()).orElse(true))
        .toList();
  }

  /** Whether nothing that is known keeps two out of one merge. */
  public boolean mayMerge(SessionPair pair, ScanResult scan) {
    return scan.mergesCleanly(pair)
        && verdict(pair, scan).stream().allMatch(it -> it.files().isEmpty());
  }

  /** With the verdicts of a search among these sessions, as that scan had them. */
  public TrialResults plus(
      Map<SessionPair, PairVerdict> verdicts, ScanResult scan, List<String> sessions) {
    Map<SessionPair, Tried> all = new TreeMap<>(byPair);
    all.values().removeIf(tried -> !tried.holdsIn(scan));
    verdicts.forEach(
        (pair, verdict) -> {
          List<String> basis =
              verdict.unknown().isPresent()
                  ? sessions
                  : verdict.files().stream()
                      .flatMap(file -> file.check().stream())
                      .map(FailedCheck::sessions)
                      .findFirst()
                      .orElse(List.of(pair.a(), pair.b()));
          all.put(pair, new Tried(verdict, revisionsOf(scan, basis)));
        });
    return new TrialResults(all);
  }

  public static Map<String, String> revisionsOf(ScanResult scan, Collection<String> sessions) {
    Map<String, String> revisions = new TreeMap<>();
    scan.changes().forEach((session, changes) -> revisions.put(session, changes.revision()));
    revisions.keySet().retainAll(sessions);
    return revisions;
  }

  private Optional<PairVerdict> verdict(SessionPair pair, ScanResult scan) {
    return Optional.ofNullable(byPair.get(pair)).filter(it -> it.holdsIn(scan)).map(Tried::verdict);
  }
}
