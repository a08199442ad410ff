package dev.muster.convergence.collision.domain;

import java.util.List;

/**
 * A merge that fails the project's check, although each of its worktrees passes alone.
 *
 * @param sessions the smallest set at fault, in order; each two of them collide
 * @param excerpt the part of the check's output that says what failed
 */
public record FailedCheck(List<String> sessions, String excerpt) {
  public FailedCheck {
    sessions = List.copyOf(sessions);
  }
}
