package dev.muster.checkpoint.rewind.domain;

import java.util.Optional;

/** How a rewind ended. Immutable, and equal by value. */
public sealed interface RewindResult permits RewindResultValue {
  Outcome outcome();

  /** Why it was not applied, or not in full; empty if it was. */
  String reason();

  /** The plan as it stood at the go-ahead. After {@link Outcome#STALE}, this is the one to show. */
  RewindPlan plan();

  /**
   * A checkpoint of how things stood just before, if anything was written. It can be rewound to,
   * compared and forked like any other, and is listed only for a redo that overwrote a conflict.
   */
  Optional<String> saved();

  /** Only after the first two has anything changed, and after the last it may have. */
  enum Outcome {
    /** All that was to be taken back is as it was. */
    APPLIED,
    /** The plan was carried out, but some of what was to be taken back cannot be. */
    PARTIAL,
    /** There are conflicts, and it was not forced. */
    CONFLICT,
    /** It would no longer do what the plan showed. */
    STALE,
    REFUSED,
    /** It was begun, and undone again. */
    FAILED,
    /** It could be neither finished nor undone. The next use of the folder tries again. */
    UNFINISHED
  }
}
