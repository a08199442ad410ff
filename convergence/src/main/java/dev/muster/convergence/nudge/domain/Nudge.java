package dev.muster.convergence.nudge.domain;

import dev.muster.convergence.collision.domain.Collision;
import java.util.List;

/**
 * A warning for one session, of all the collisions that it has not yet been told of.
 *
 * @param id the same each time that this nudge is tried, even after a restart
 * @param collisions each with only the files that call for a nudge
 * @param text for the agent: the peers, the files, the lines and what to do
 */
public record Nudge(String id, String session, List<Collision> collisions, String text) {
  public Nudge {
    collisions = List.copyOf(collisions);
  }
}
