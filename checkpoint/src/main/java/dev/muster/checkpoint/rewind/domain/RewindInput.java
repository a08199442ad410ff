package dev.muster.checkpoint.rewind.domain;

/** What a driver tells the {@link RewindMachine}. More kinds may be added. */
public sealed interface RewindInput {
  /**
   * Carry out the state's plan.
   *
   * @param shown the plan that the user agreed to
   */
  record GoAhead(RewindPlan shown, boolean force) implements RewindInput {}

  /** A rewind was found begun and not ended. */
  record Restart() implements RewindInput {}

  /** The effect was carried out; or, of a question, the answer is yes. */
  record Done() implements RewindInput {}

  /** The conversation has not moved, for certain; or, of a question, the answer is no. */
  record NotDone(String reason) implements RewindInput {}

  /** The effect failed, and may have been half done. */
  record Failed(String reason) implements RewindInput {}

  /** The last step's event could not be stored. It is given with the state before that step. */
  record StoreFailed(String reason) implements RewindInput {}
}
