package dev.muster.orchestration.workspace.domain;

import dev.muster.core.machine.internal.Added;
import java.util.List;
import java.util.Optional;

/**
 * What the radar made of the members' worktrees.
 *
 * @param order the members, in the order of merging that makes the fewest merges conflict
 * @param collisions the pairs whose work would conflict or break
 */
public record RadarSurvey(List<String> order, List<Collision> collisions) {
  public RadarSurvey {
    order = List.copyOf(order);
    collisions = List.copyOf(collisions);
  }

  /**
   * Two members whose work would conflict, or merge and then break.
   *
   * @param places the first 20, each a path and any lines, such as {@code a.py, lines 3-5}
   * @param breaks what git would not notice: each removed name, or the check's failure. It is
   *     absent only from a survey that was stored without it.
   */
  public record Collision(
      String memberA, String memberB, List<String> places, @Added Optional<List<String>> breaks) {
    public Collision {
      places = places.stream().limit(20).toList();
      breaks = breaks.map(all -> all.stream().limit(20).toList());
    }

    /** A conflict that git finds. */
    public Collision(String memberA, String memberB, List<String> places) {
      this(memberA, memberB, places, Optional.of(List.of()));
    }

    public String peerOf(String member) {
      return memberA.equals(member) ? memberB : memberA;
    }

    public boolean involves(String member) {
      return memberA.equals(member) || memberB.equals(member);
    }
  }
}
