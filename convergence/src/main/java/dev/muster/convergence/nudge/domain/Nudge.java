package dev.muster.convergence.nudge.domain;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.core.machine.internal.Added;
import java.util.List;
import java.util.Optional;

/**
 * A warning for one session, of all the collisions that it has not yet been told of.
 *
 * @param id the same each time that this nudge is tried, even after a restart
 * @param collisions each with only the files that call for a nudge
 * @param text for the agent: the peers with their tasks and changes, the lines, and what to do
 * @param keepsAgainst the peers that are asked to make room, so that this session need not
 */
public record Nudge(
    String id,
    String session,
    List<Collision> collisions,
    String text,
    @Added Optional<List<String>> keepsAgainst) {
  public Nudge {
    collisions = List.copyOf(collisions);
    keepsAgainst = keepsAgainst.map(List::copyOf);
  }

  /** Whether its session is asked to change anything. If not, it is worth no turn of its own. */
  public boolean asksForChange() {
    return keepsAgainst.orElse(List.of()).size() < collisions.size();
  }
}
