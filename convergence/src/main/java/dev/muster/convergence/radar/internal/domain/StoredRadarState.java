package dev.muster.convergence.radar.internal.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.core.machine.internal.Added;
import dev.muster.core.machine.internal.Immutable;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The fold of a radar's stored events.
 *
 * @param open the collisions that are not resolved, by {@link #key}
 * @param pending each session's nudge that was raised and has not ended
 */
public record StoredRadarState(Map<String, OpenCollision> open, Map<String, Nudge> pending) {
  public static final StoredRadarState NONE = new StoredRadarState(Map.of(), Map.of());

  /**
   * A collision that is not resolved.
   *
   * @param told the {@link OverlapFingerprints} that a nudge has been raised for, by session
   * @param mover who the latest nudge said is to make room
   */
  record OpenCollision(
      Collision collision, Map<String, List<String>> told, @Added Optional<String> mover) {
    List<String> toldTo(String session) {
      return told.getOrDefault(session, List.of());
    }
  }

  public StoredRadarState apply(RadarEvent event) {
    if (event instanceof RadarEvent.CollisionFound e) {
      return with(new OpenCollision(e.collision(), Map.of(), Optional.empty()));
    } else if (event instanceof RadarEvent.CollisionChanged e) {
      OpenCollision was =
          find(SessionPair.of(e.collision()))
              .orElseThrow(() -> new IllegalStateException("it was never found"));
      // If it turns hot again, the same spots must nudge again.
      boolean noLongerHot =
          was.collision().severity() == CollisionSeverity.HOT
              && e.collision().severity() != CollisionSeverity.HOT;
      return with(
          new OpenCollision(
              e.collision(),
              noLongerHot ? stillTrue(was, e.collision()) : was.told(),
              was.mover()));
    } else if (event instanceof RadarEvent.CollisionResolved e) {
      return new StoredRadarState(
          Immutable.without(open, key(new SessionPair(e.sessionA(), e.sessionB()))), pending);
    } else if (event instanceof RadarEvent.NudgeRaised e) {
      return new StoredRadarState(
          markTold(e.nudge(), true).open, Immutable.with(pending, e.nudge().session(), e.nudge()));
    } else if (event instanceof RadarEvent.NudgeDelivered e) {
      return withoutPending(e.session());
    } else if (event instanceof RadarEvent.NudgeAbandoned e) {
      return withoutPending(e.session());
    } else if (event instanceof RadarEvent.NudgeWithdrawn e) {
      return markTold(requireNonNull(pending.get(e.session()), "it was never raised"), false)
          .withoutPending(e.session());
    }
    throw new IllegalStateException("it is never stored");
  }

  Optional<OpenCollision> find(SessionPair pair) {
    return Optional.ofNullable(open.get(key(pair)));
  }

  /** In order of name. */
  List<Collision> collisions() {
    return open.values().stream()
        .map(OpenCollision::collision)
        .sorted(Comparator.comparing(SessionPair::of))
        .toList();
  }

  private static Map<String, List<String>> stillTrue(OpenCollision was, Collision now) {
    Set<String> fingerprints = new HashSet<>(OverlapFingerprints.of(now.files()));
    Map<String, List<String>> told = new TreeMap<>();
    was.told()
        .forEach(
            (session, old) ->
                told.put(session, old.stream().filter(fingerprints::contains).toList()));
    return told;
  }

  private StoredRadarState markTold(Nudge nudge, boolean told) {
    StoredRadarState next = this;
    for (Collision collision : nudge.collisions()) {
      OpenCollision was = open.get(key(SessionPair.of(collision)));
      if (was != null) {
        Set<String> fingerprints = new TreeSet<>(was.toldTo(nudge.session()));
        OverlapFingerprints.of(collision.files())
            .forEach(told ? fingerprints::add : fingerprints::remove);
        String peer = collision.peerOf(nudge.session());
        next =
            next.with(
                new OpenCollision(
                    was.collision(),
                    Immutable.with(was.told(), nudge.session(), List.copyOf(fingerprints)),
                    nudge
                        .keepsAgainst()
                        .map(kept -> kept.contains(peer) ? peer : nudge.session())));
      }
    }
    return next;
  }

  private StoredRadarState withoutPending(String session) {
    return new StoredRadarState(open, Immutable.without(pending, session));
  }

  private StoredRadarState with(OpenCollision entry) {
    return new StoredRadarState(
        Immutable.with(open, key(SessionPair.of(entry.collision())), entry), pending);
  }

  /** No name holds a line break. */
  private static String key(SessionPair pair) {
    return pair.a() + "\n" + pair.b();
  }
}
