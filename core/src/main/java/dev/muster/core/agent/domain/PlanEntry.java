package dev.muster.core.agent.domain;

/** One step of the plan that an agent keeps for itself. */
public record PlanEntry(String text, Status status) {
  /** How far the agent says that the step is. */
  public enum Status {
    PENDING,
    IN_PROGRESS,
    DONE
  }
}
