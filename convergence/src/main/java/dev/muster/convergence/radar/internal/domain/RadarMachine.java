package dev.muster.convergence.radar.internal.domain;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.collision.domain.Overlap;
import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.machine.internal.Immutable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Turns scan results into stored collisions, and decides who is nudged about what. Every step has
 * one effect, its {@link Reply}.
 *
 * <p>A nudge is raised only when its session can take it, so that it is never out of date and one
 * nudge covers every peer. It is stored before it is delivered, and stays pending until it is known
 * to have arrived.
 */
public final class RadarMachine {
  private final boolean nudgeOnSoft;

  public RadarMachine(boolean nudgeOnSoft) {
    this.nudgeOnSoft = nudgeOnSoft;
  }

  /** What is stored, and what was last seen. */
  public record State(StoredRadarState stored, ScanResult lastScan) {
    public RadarReport report() {
      return new RadarReportValue(stored, lastScan, Optional.empty());
    }

    /** The report of a radar that cannot scan, in which nothing is known. */
    public RadarReport unknownReport(String reason) {
      return new RadarReportValue(stored, ScanResult.EMPTY, Optional.of(reason));
    }
  }

  /** What the machine is told. */
  public sealed interface Input {}

  /**
   * A scan has ended.
   *
   * @param unwatched sessions that the host has stopped watching
   * @param exhaustive whether every session that is not in the result is gone too
   */
  public record Scanned(ScanResult result, Set<String> unwatched, boolean exhaustive)
      implements Input {}

  /**
   * A session can take a nudge now. A new one gets this id.
   *
   * @param peers what is known of those that it collides with
   */
  public record OfferNudge(String session, String id, Map<String, Peer> peers) implements Input {}

  /**
   * Another session, as a nudge shows it. Either text may be empty.
   *
   * @param advantage above zero if making room would cost it less than the session that is nudged,
   *     and below zero if more
   */
  public record Peer(String task, String hunks, int advantage) {
    static final Peer UNKNOWN = new Peer("", "", -1);
  }

  /** A nudge has arrived, or else has failed for the last time. */
  public record NudgeEnded(String session, String id, Optional<String> failure) implements Input {}

  /** A step is durable. After an {@link OfferNudge}, this holds what to deliver. */
  public record Reply(Optional<Nudge> nudge) {}

  public Step<State, RadarEvent, Reply> next(State state, Input input, Instant now) {
    if (input instanceof Scanned scanned) {
      return scanned(state.stored(), scanned, now);
    } else if (input instanceof OfferNudge offer) {
      return offer(state, offer);
    } else if (input instanceof NudgeEnded ended) {
      return ended(state, ended);
    }
    throw new AssertionError("the radar has no transition for " + input);
  }

  /** Whether an {@link OfferNudge} to this session could come to anything. */
  public boolean needsNudge(State state, String session) {
    return state.stored().pending().containsKey(session) || !notYetTold(state, session).isEmpty();
  }

  /** Whether a session has no collision of a kind that nudges. */
  public boolean isClear(State state, String session) {
    return state.stored().open().values().stream()
        .map(StoredRadarState.OpenCollision::collision)
        .noneMatch(
            it -> it.involves(session) && (nudgeOnSoft || it.severity() == CollisionSeverity.HOT));
  }

  private static Step<State, RadarEvent, Reply> scanned(
      StoredRadarState before, Scanned scanned, Instant now) {
    ScanResult result = scanned.result();
    Predicate<String> gone =
        session ->
            scanned.unwatched().contains(session)
                || result.gone().containsKey(session)
                || (scanned.exhaustive() && !result.has(session));
    List<RadarEvent> events = new ArrayList<>();
    for (Collision collision : before.collisions()) {
      if (gone.test(collision.sessionA()) || gone.test(collision.sessionB())) {
        events.add(new RadarEvent.CollisionResolved(collision.sessionA(), collision.sessionB()));
      }
    }
    for (Nudge nudge : before.pending().values()) {
      if (gone.test(nudge.session())) {
        events.add(new RadarEvent.NudgeWithdrawn(nudge.session(), nudge.id()));
      }
    }
    StoredRadarState remaining = apply(before, events);
    for (SessionPair pair : result.verdicts().keySet()) {
      update(pair, remaining.find(pair).map(StoredRadarState.OpenCollision::collision), result, now)
          .ifPresent(events::add);
    }
    return step(new State(before, result), events, Optional.empty());
  }

  private static Optional<RadarEvent> update(
      SessionPair pair, Optional<Collision> collision, ScanResult result, Instant now) {
    List<Overlap> files = result.overlaps(pair, collision.map(Collision::files).orElse(List.of()));
    if (files.isEmpty()) {
      return collision.map(was -> new RadarEvent.CollisionResolved(pair.a(), pair.b()));
    }
    String signature = OverlapFingerprints.signature(files);
    if (collision.isEmpty()) {
      return Optional.of(
          new RadarEvent.CollisionFound(
              new Collision(pair.a(), pair.b(), files, signature, now, now)));
    }
    return collision
        .filter(was -> !was.signature().equals(signature))
        .map(
            was ->
                new RadarEvent.CollisionChanged(
                    new Collision(pair.a(), pair.b(), files, signature, was.firstSeenAt(), now)));
  }

  private Step<State, RadarEvent, Reply> offer(State state, OfferNudge offer) {
    List<RadarEvent> events = new ArrayList<>();
    Nudge pending = state.stored().pending().get(offer.session());
    if (pending != null) {
      if (pending.collisions().stream()
          .anyMatch(collision -> stillHolds(state.stored(), collision))) {
        return step(state, events, Optional.of(pending));
      }
      events.add(new RadarEvent.NudgeWithdrawn(pending.session(), pending.id()));
    }
    List<Collision> collisions =
        notYetTold(new State(apply(state.stored(), events), state.lastScan()), offer.session());
    if (collisions.isEmpty()) {
      return step(state, events, Optional.empty());
    }
    List<String> keepsAgainst =
        collisions.stream()
            .filter(collision -> peerMakesRoom(state.stored(), collision, offer))
            .map(collision -> collision.peerOf(offer.session()))
            .toList();
    Nudge nudge =
        new Nudge(
            offer.id(),
            offer.session(),
            collisions,
            NudgeText.of(offer.session(), collisions, offer.peers(), keepsAgainst),
            Optional.of(keepsAgainst));
    events.add(new RadarEvent.NudgeRaised(nudge));
    return step(state, events, Optional.of(nudge));
  }

  /**
   * If both gave way, the work would be lost or clash again. So what one was told stands, and the
   * one who has begun to make room goes on unless the other is better placed.
   */
  private static boolean peerMakesRoom(
      StoredRadarState stored, Collision collision, OfferNudge offer) {
    String peer = collision.peerOf(offer.session());
    StoredRadarState.OpenCollision open = stored.find(SessionPair.of(collision)).orElseThrow();
    int advantage = offer.peers().getOrDefault(peer, Peer.UNKNOWN).advantage();
    boolean told =
        new HashSet<>(open.toldTo(peer)).containsAll(OverlapFingerprints.of(collision.files()));
    return (told || advantage == 0)
        ? open.mover().orElse(collision.sessionB()).equals(peer)
        : advantage > 0;
  }

  private static Step<State, RadarEvent, Reply> ended(State state, NudgeEnded ended) {
    Nudge pending = state.stored().pending().get(ended.session());
    if (pending == null || !pending.id().equals(ended.id())) {
      return step(state, List.of(), Optional.empty());
    }
    RadarEvent event =
        ended.failure().isPresent()
            ? new RadarEvent.NudgeAbandoned(ended.session(), ended.id(), ended.failure().get())
            : new RadarEvent.NudgeDelivered(ended.session(), ended.id());
    return step(state, List.of(event), Optional.empty());
  }

  /** Whether any of what a nudge says of a collision is still so. */
  private static boolean stillHolds(StoredRadarState stored, Collision warned) {
    return stored
        .find(SessionPair.of(warned))
        .filter(open -> open.collision().firstSeenAt().equals(warned.firstSeenAt()))
        .filter(
            open ->
                !Collections.disjoint(
                    new HashSet<>(OverlapFingerprints.of(open.collision().files())),
                    OverlapFingerprints.of(warned.files())))
        .isPresent();
  }

  /** The session's collisions in which the latest scan saw a spot that it has not been told of. */
  public List<Collision> notYetTold(State state, String session) {
    List<Collision> collisions = new ArrayList<>();
    for (StoredRadarState.OpenCollision open : state.stored().open().values()) {
      if (open.collision().involves(session)) {
        List<Overlap> files =
            Immutable.without(
                state.lastScan().knownOverlaps(SessionPair.of(open.collision())),
                file -> !file.isHot() && !nudgeOnSoft);
        if (!new HashSet<>(open.toldTo(session)).containsAll(OverlapFingerprints.of(files))) {
          collisions.add(RadarReportValue.withFiles(open.collision(), files));
        }
      }
    }
    collisions.sort(Comparator.comparing(SessionPair::of));
    return collisions;
  }

  private static Step<State, RadarEvent, Reply> step(
      State from, List<RadarEvent> events, Optional<Nudge> nudge) {
    return new Step<>(
        new State(apply(from.stored(), events), from.lastScan()),
        events,
        List.of(new Reply(nudge)));
  }

  private static StoredRadarState apply(StoredRadarState stored, List<RadarEvent> events) {
    StoredRadarState next = stored;
    for (RadarEvent event : events) {
      next = next.apply(event);
    }
    return next;
  }
}
