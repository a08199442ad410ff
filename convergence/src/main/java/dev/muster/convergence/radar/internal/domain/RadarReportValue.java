package dev.muster.convergence.radar.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.convergence.change.domain.Changes;
import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.radar.domain.RadarReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Derives a report from what is stored and what was last seen.
 *
 * @param scanFailure why the radar cannot scan at all
 */
record RadarReportValue(StoredRadarState stored, ScanResult scan, Optional<String> scanFailure)
    implements RadarReport {
  static Collision withFiles(Collision of, List<Overlap> files) {
    return new Collision(
        of.sessionA(), of.sessionB(), files, of.signature(), of.firstSeenAt(), of.updatedAt());
  }

  @Override
  public List<String> sessions() {
    return scan.sessions();
  }

  @Override
  public List<WatchedWorktree> worktrees() {
    return scan.folders().entrySet().stream()
        .map(
            entry ->
                new WatchedWorktree(
                    entry.getKey(),
                    entry.getValue(),
                    Optional.ofNullable(scan.changes().get(entry.getKey()))
                        .flatMap(Changes::branch)))
        .toList();
  }

  @Override
  public List<Collision> collisions() {
    return stored.collisions().stream()
        .map(
            collision ->
                withFiles(collision, scan.overlaps(SessionPair.of(collision), collision.files())))
        .toList();
  }

  @Override
  public boolean isConfirmed(Collision collision) {
    List<Overlap> knownOverlaps = scan.knownOverlaps(SessionPair.of(collision));
    return knownOverlaps.stream().anyMatch(file -> file.severity() == collision.severity());
  }

  @Override
  public List<BaseClash> againstBase() {
    return scan.changes().entrySet().stream()
        .filter(entry -> !entry.getValue().againstBase().isEmpty())
        .map(
            entry ->
                new BaseClash(
                    entry.getKey(),
                    entry.getValue().againstBase(),
                    entry.getValue().linesAgainstBase()))
        .toList();
  }

  @Override
  public List<Unknown> unknown() {
    List<Unknown> unknown = new ArrayList<>();
    scanFailure.ifPresent(reason -> unknown.add(new Unknown(List.of(), reason)));
    scan.gone()
        .forEach((name, reason) -> unknown.add(new Unknown(List.of(name), name + ": " + reason)));
    List<String> sessions = sessions();
    if (sessions.size() == 1) {
      whyUnread(sessions.get(0)).ifPresent(reason -> unknown.add(new Unknown(sessions, reason)));
    }
    Set<SessionPair> pairs = new TreeSet<>(SessionPair.among(sessions));
    stored.open().values().forEach(open -> pairs.add(SessionPair.of(open.collision())));
    for (SessionPair pair : pairs) {
      scanFailure
          .or(() -> whyUnknown(pair))
          .ifPresent(reason -> unknown.add(new Unknown(List.of(pair.a(), pair.b()), reason)));
    }
    return List.copyOf(unknown);
  }

  private Optional<String> whyUnknown(SessionPair pair) {
    PairVerdict verdict = scan.verdicts().get(pair);
    return verdict != null
        ? verdict.unknown()
        : Optional.of(
            Stream.of(pair.a(), pair.b())
                .flatMap(session -> whyUnread(session).stream())
                .collect(joining("; ")));
  }

  private Optional<String> whyUnread(String session) {
    return scan.has(session)
        ? Optional.ofNullable(scan.unreadable().get(session)).map(reason -> session + ": " + reason)
        : Optional.of(session + " is not being watched");
  }

  @Override
  public List<String> landingOrder() {
    List<String> readable = List.copyOf(scan.changes().keySet());
    return Stream.concat(
            LandingOrder.of(readable, collisions(), againstBase()).stream(),
            scan.unreadable().keySet().stream())
        .toList();
  }

  @Override
  public List<Neighbour> whoElseChanged(String session, String path) {
    return neighbours(session, path, Optional.empty());
  }

  @Override
  public List<Neighbour> whoElseChanged(String session, String path, LineRange lines) {
    return neighbours(session, path, Optional.of(lines));
  }

  private List<Neighbour> neighbours(String session, String path, Optional<LineRange> lines) {
    if (scanFailure.isPresent()) {
      throw new IllegalStateException("it is not known who changed what: " + scanFailure.get());
    }
    return new NeighbourQuery(scan, session, path).near(lines);
  }

  @Override
  public String toString() {
    return "collisions "
        + collisions()
        + ", against the base "
        + againstBase()
        + ", unknown "
        + unknown();
  }
}
