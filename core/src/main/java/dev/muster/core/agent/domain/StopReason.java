package dev.muster.core.agent.domain;

/** Why an agent ended its turn. */
public enum StopReason {
  /** It had no more to say. */
  FINISHED,
  /** It reached a limit of its own, on tokens or on model requests. */
  LIMIT,
  /** The model declined to go on. */
  REFUSED,
  /** It was cancelled. */
  CANCELLED
}
