package dev.muster.core.guard.internal;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.time.Instant;

/**
 * A tool call that may have changed files, and the span of real time in which it can have.
 *
 * @param to {@link Instant#MAX} while it runs
 * @param succeeded whether the agent has said so
 */
record TimedCall(ToolCall call, Instant from, Instant to, boolean succeeded) {
  boolean ranAt(Instant time) {
    return !time.isBefore(from) && !time.isAfter(to);
  }

  /** An edit often fails just because the user has saved that file. */
  boolean isFailedEdit() {
    return call.kind() == ToolKind.EDIT && !succeeded && !to.equals(Instant.MAX);
  }
}
