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

  /**
   * Reads {@code @worker:NAME} blocks, and JSON arrays of {@code {"worker", "task"}}. Never throws,
   * and never guesses at a name.
   *
   * @param workers the roster, in order
   */
  public static Plan read(String reply, List<String> workers) {
    PlanDraft draft = new PlanDraft(workers);
    String prose = new BlockReader(Replies.lines(reply), draft).read();
    JsonTasks.read(prose, draft);
    return draft.plan();
  }

  /** A task, and the worker by its name in the roster. */
  public record Assignment(String worker, String task) {}
}
