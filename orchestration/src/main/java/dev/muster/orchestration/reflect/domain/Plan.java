package dev.muster.orchestration.reflect.domain;

import java.util.List;

/**
 * An orchestrator's reply, as read.
 *
 * @param assignments at most one for each worker, in roster order
 * @param problems what could not be given to anybody, in words for the orchestrator; never empty if
 *     there is no assignment
 */
public record Plan(List<Assignment> assignments, List<String> problems) {
  public Plan {
    assignments = List.copyOf(assignments);
    problems = List.copyOf(problems);
  }

  /** A task, and the worker by its name in the roster. */
  public record Assignment(String worker, String task) {}
}
