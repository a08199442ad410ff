package dev.muster.harness;

/** What the simulator holds the engine to. */
enum Invariant {
  /** Every turn and run ends in the journal exactly once, and whoever waits for it is told. */
  ENDS_ONCE,
  /** A turn's outcome follows from what its own latest attempt reported. */
  OWN_OUTCOME,
  /** The stored text is the text that the turn's agent sent: none lost, doubled or foreign. */
  TEXT_KEPT,
  /** No prompt, answer, hook, save, listener's event or result comes before its cause is stored. */
  DURABLE_FIRST,
  /** What a caller was told, and what a later host reads, is what the journal holds. */
  ACKNOWLEDGED_KEPT,
  /** A turn is prompted once, and once more for each stored retry; a finished one, never. */
  PROMPTED_ONCE,
  /** A silent turn ends when its tier's allowance is used up, and not before. */
  WATCHED,
  /** A turn's open tools are those that it started and has not ended. */
  OWN_TOOLS,
  /** Prompts start in order and as last changed, and none that Stop, an exit or a crash holds. */
  QUEUE_RULES,
  /** A rewind moves the files and the conversation both or neither, and reports which. */
  ALL_OR_NOTHING,
  /** A run keeps to its bounds, and is completed only when its conditions hold. */
  RUN_RULES,
  /** A completed run's final state passed on a clean checkout, needing no unallowed test edit. */
  PROVEN,
  /** A review counts only sound answers, loses none of their findings, and earns its verdict. */
  REVIEW_RULES,
  /** A collision is stored once and resolved only when gone, and each side gets one nudge. */
  RADAR_RULES,
  /** Once the faults stop, the engine works again. */
  RECOVERS,
  /**
   * A closed host leaves no timer, agent session or lease, and a blocked run no session or lease.
   */
  NOTHING_LEFT,
  /** Nothing throws, and no outcome is an internal error. */
  NO_ERROR
}
