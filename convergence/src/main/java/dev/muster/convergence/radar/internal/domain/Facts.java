package dev.muster.convergence.radar.internal.domain;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.radar.domain.RadarEvent;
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
public record Facts(Map<String, Open> open, Map<String, Nudge> pending) {
  public static final Facts NONE = new Facts(Map.of(), Map.of());

  /**
   * A collision that is not resolved.
   *
   * @param told the {@link Marks} that a nudge has been raised for, by session
   */
  record Open(Collision collision, Map<String, List<String>> told) {
    List<String> toldTo(String session) {
      return told.getOrDefault(session, List.of());
    }
  }

  public Facts apply(RadarEvent event) {
    if (event instanceof RadarEvent.CollisionFound e) {
      return with(new Open(e.collision(), Map.of()));
    } else if (event instanceof RadarEvent.CollisionChanged e) {
      Open was =
          find(Couple.of(e.collision()))
              .orElseThrow(() -> new IllegalStateException("it was never found"));
      // Once it has cooled, the same clash is news again.
      boolean cooled =
          was.collision().severity() == CollisionSeverity.HOT
              && e.collision().severity() != CollisionSeverity.HOT;
      return with(new Open(e.collision(), cooled ? stillTrue(was, e.collision()) : was.told()));
    } else if (event instanceof RadarEvent.CollisionResolved e) {
      return new Facts(
          Immutable.without(open, key(new Couple(e.sessionA(), e.sessionB()))), pending);
    } else if (event instanceof RadarEvent.NudgeRaised e) {
      return new Facts(
          tell(e.nudge(), true).open, Immutable.with(pending, e.nudge().session(), e.nudge()));
    } else if (event instanceof RadarEvent.NudgeDelivered e) {
      return ended(e.session());
    } else if (event instanceof RadarEvent.NudgeAbandoned e) {
      return ended(e.session());
    } else if (event instanceof RadarEvent.NudgeWithdrawn e) {
      return tell(requireNonNull(pending.get(e.session()), "it was never raised"), false)
          .ended(e.session());
    }
    throw new IllegalStateException("it is never stored");
  }

  Optional<Open> find(Couple couple) {
    return Optional.ofNullable(open.get(key(couple)));
  }

  /** In order of name. */
  List<Collision> collisions() {
    return open.values().stream()
        .map(Open::collision)
        .sorted(Comparator.comparing(Couple::of))
        .toList();
  }

  private static Map<String, List<String>> stillTrue(Open was, Collision now) {
    Set<String> marks = new HashSet<>(Marks.of(now.files()));
    Map<String, List<String>> told = new TreeMap<>();
    was.told()
        .forEach(
            (session, old) -> told.put(session, old.stream().filter(marks::contains).toList()));
    return told;
  }

  private Facts tell(Nudge nudge, boolean told) {
    Facts next = this;
    for (Collision collision : nudge.collisions()) {
      Open was = open.get(key(Couple.of(collision)));
      if (was != null) {
        Set<String> marks = new TreeSet<>(was.toldTo(nudge.session()));
        Marks.of(collision.files()).forEach(told ? marks::add : marks::remove);
        next =
            next.with(
                new Open(
                    was.collision(),
                    Immutable.with(was.told(), nudge.session(), List.copyOf(marks))));
      }
    }
    return next;
  }

  private Facts ended(String session) {
    return new Facts(open, Immutable.without(pending, session));
  }

  private Facts with(Open entry) {
    return new Facts(Immutable.with(open, key(Couple.of(entry.collision())), entry), pending);
  }

  /** No name holds a line break. */
  private static String key(Couple couple) {
    return couple.a() + "\n" + couple.b();
  }
}
