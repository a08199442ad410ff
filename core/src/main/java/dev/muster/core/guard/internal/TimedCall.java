package dev.muster.core.guard.internal;

import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.time.Instant;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A tool call that may have changed files, and the span of real time in which it can have.
 *
 * @param to {@link Instant#MAX} while it runs
 * @param succeeded whether the agent has said so
 */
record TimedCall(ToolCall call, Instant from, Instant to, boolean succeeded) {
  private static final Pattern COMMITS = Pattern.compile("\\bgit\\b[^;&|\\n]{0,200}?\\bcommit\\b");

  boolean ranAt(Instant time) {
    return !time.isBefore(from) && !time.isAfter(to);
  }

  /** Whether it is a command that commits, and ran in the second that begins at this time. */
  boolean committedAt(Instant second) {
    return !from.isAfter(second.plusSeconds(1))
        && !second.isAfter(to)
        && Stream.of(call.title(), call.input()).anyMatch(COMMITS.asPredicate());
  }

  /** An edit often fails just because the user has saved that file. */
  boolean isFailedEdit() {
    return call.kind() == ToolKind.EDIT && !succeeded && !to.equals(Instant.MAX);
  }
}
