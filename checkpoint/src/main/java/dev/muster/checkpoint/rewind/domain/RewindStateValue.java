package dev.muster.checkpoint.rewind.domain;

/**
 * A state's fields.
 *
 * @param begun how many of the steps may have been taken
 * @param reason why it is being undone
 */
record RewindStateValue(String id, RewindPlanValue plan, Phase phase, int begun, String reason)
    implements RewindState {
  RewindStateValue in(Phase next, int steps) {
    return new RewindStateValue(id, plan, next, steps, reason);
  }

  RewindStateValue because(String why) {
    return new RewindStateValue(id, plan, phase, begun, reason.isEmpty() ? why : reason);
  }
}
