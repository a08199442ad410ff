package dev.muster.orchestration.workspace.domain;

import java.util.List;

/**
 * What the radar made of the members' worktrees.
 *
 * @param order the members, in the order of merging that makes the fewest merges conflict
 * @param collisions the pairs whose work would conflict
 */
public record RadarSurvey(List<String> order, List<Collision> collisions) {
  public RadarSurvey {
    order = List.copyOf(order);
    collisions = List.copyOf(collisions);
  }

  /**
   * Two members whose work would conflict.
   *
   * @param places the first 20, each a path and any lines, such as {@code a.py, lines 3-5}
   */
  public record Collision(String memberA, String memberB, List<String> places) {
    public Collision {
      places = places.stream().limit(20).toList();
    }

    public boolean involves(String member) {
      return memberA.equals(member) || memberB.equals(member);
    }
  }
}
