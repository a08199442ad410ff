package dev.muster.convergence.radar.internal.domain;

import static java.util.stream.Collectors.joining;

import dev.muster.convergence.change.domain.LineRange;
import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.radar.domain.RadarReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Derives a report from what is stored and what was last seen.
 *
 * @param blind why the radar cannot look at all
 */
record Report(Facts facts, Picture picture, Optional<String> blind) implements RadarReport {
  /** What was seen of a pair, and whatever was stored that could not be ruled out. */
  static List<Overlap> files(Couple couple, Optional<Collision> stored, Picture picture) {
    List<Overlap> seen = picture.seen(couple);
    if (stored.isEmpty() || picture.isComplete(couple)) {
      return seen;
    }
    Map<String, Overlap> byPath = new TreeMap<>();
    Stream.concat(stored.get().files().stream(), seen.stream())
        .forEach(file -> byPath.put(file.path(), file));
    return List.copyOf(byPath.values());
  }

  static Collision withFiles(Collision of, List<Overlap> files) {
    return new Collision(
        of.sessionA(), of.sessionB(), files, of.signature(), of.firstSeenAt(), of.updatedAt());
  }

  @Override
  public List<String> sessions() {
    return picture.sessions();
  }

  @Override
  public List<Collision> collisions() {
    return facts.collisions().stream()
        .map(stored -> withFiles(stored, files(Couple.of(stored), Optional.of(stored), picture)))
        .toList();
  }

  @Override
  public boolean isConfirmed(Collision collision) {
    List<Overlap> seen = picture.seen(Couple.of(collision));
    return seen.stream().anyMatch(file -> file.severity() == collision.severity());
  }

  @Override
  public List<BaseClash> againstBase() {
    return picture.changes().entrySet().stream()
        .filter(entry -> !entry.getValue().againstBase().isEmpty())
        .map(entry -> new BaseClash(entry.getKey(), entry.getValue().againstBase()))
        .toList();
  }

  @Override
  public List<Unknown> unknown() {
    List<Unknown> unknown = new ArrayList<>();
    blind.ifPresent(reason -> unknown.add(new Unknown(List.of(), reason)));
    picture
        .gone()
        .forEach((name, reason) -> unknown.add(new Unknown(List.of(name), name + ": " + reason)));
    List<String> sessions = sessions();
    if (sessions.size() == 1) {
      trouble(sessions.get(0)).ifPresent(reason -> unknown.add(new Unknown(sessions, reason)));
    }
    Set<Couple> couples = new TreeSet<>(Couple.among(sessions));
    facts.open().values().forEach(open -> couples.add(Couple.of(open.collision())));
    for (Couple couple : couples) {
      blind
          .or(() -> doubt(couple))
          .ifPresent(reason -> unknown.add(new Unknown(List.of(couple.a(), couple.b()), reason)));
    }
    return List.copyOf(unknown);
  }

  private Optional<String> doubt(Couple couple) {
    PairVerdict verdict = picture.verdicts().get(couple);
    return verdict != null
        ? verdict.unknown()
        : Optional.of(
            Stream.of(couple.a(), couple.b())
                .flatMap(session -> trouble(session).stream())
                .collect(joining("; ")));
  }

  private Optional<String> trouble(String session) {
    return picture.has(session)
        ? Optional.ofNullable(picture.broken().get(session)).map(reason -> session + ": " + reason)
        : Optional.of(session + " is not being watched");
  }

  @Override
  public List<String> landingOrder() {
    List<String> readable = List.copyOf(picture.changes().keySet());
    return Stream.concat(
            LandingOrder.of(readable, collisions(), againstBase()).stream(),
            picture.broken().keySet().stream())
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
    if (blind.isPresent()) {
      throw new IllegalStateException("it is not known who changed what: " + blind.get());
    }
    return new Neighbours(picture, session, path).near(lines);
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
