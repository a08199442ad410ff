package dev.muster.orchestration.run.domain;

import java.util.Locale;

/** Why a run ended. Only {@link #COMPLETED} is success. */
public enum RunOutcome {
  /** The judge, the approver and every gate agree that the goal is met. */
  COMPLETED,
  /** Two iterations in a row brought no new judgement and no new code. */
  STALLED,
  /** The limit on iterations was reached. */
  MAX_ITERATIONS,
  /** The run could not go on: no usable plan, three failed iterations, or a fault in its tools. */
  FAILED,
  /** It was stopped on request. */
  CANCELLED,
  /** It used up its time, tokens or money. */
  BUDGET_EXHAUSTED,
  /** An agent met a usage limit that the run could not wait for. It can be resumed. */
  USAGE_LIMITED,
  /** It needs its user: to answer a question, or to allow edits to tests. It goes on from that. */
  BLOCKED;

  /** The name in lower case, as the command line writes it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
