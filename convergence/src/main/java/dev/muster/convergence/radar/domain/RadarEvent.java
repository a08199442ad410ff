package dev.muster.convergence.radar.domain;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.nudge.domain.Nudge;

/**
 * What happened on a radar. All but {@link Reported} and {@link Missed} are stored. More kinds may
 * be added, so pass over those that you do not know.
 */
public sealed interface RadarEvent {
  /** Two sessions have begun to collide. */
  record CollisionFound(Collision collision) implements RadarEvent {}

  /** A collision has a new signature. */
  record CollisionChanged(Collision collision) implements RadarEvent {}

  /** A collision is gone, or one of its sessions is. */
  record CollisionResolved(String sessionA, String sessionB) implements RadarEvent {}

  /** A nudge is about to be delivered. */
  record NudgeRaised(Nudge nudge) implements RadarEvent {}

  /** A nudge has reached its session, or the host that delivers it. */
  record NudgeDelivered(String session, String id) implements RadarEvent {}

  /** What a nudge warned of went away before it could be delivered. */
  record NudgeWithdrawn(String session, String id) implements RadarEvent {}

  /** A nudge failed too often, and is not tried again. */
  record NudgeAbandoned(String session, String id, String reason) implements RadarEvent {}

  /**
   * The report's sessions, collisions, lines, clashes with the base or unknowns have changed. A UI
   * needs no other event.
   */
  record Reported(RadarReport report) implements RadarEvent {}

  /** This listener fell so far behind that it lost events. */
  record Missed(long count) implements RadarEvent {}
}
