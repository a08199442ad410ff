package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent.PermissionAllowed;
import dev.muster.core.session.domain.SessionEvent.PermissionDenied;
import dev.muster.core.session.domain.SessionEvent.PermissionRequested;
import dev.muster.core.session.domain.SessionEvent.TextStreamed;
import dev.muster.core.session.domain.SessionEvent.ToolEnded;
import dev.muster.core.session.domain.SessionEvent.ToolStarted;
import dev.muster.core.session.domain.SessionEvent.ToolUpdated;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult.Denial;
import java.util.List;
import java.util.Map;

/**
 * A turn's tool calls and permission requests.
 *
 * @param open by call id
 * @param requests those with no answer yet, by request id
 * @param succeeded how many calls did something, which thinking does not
 * @param endsOnDenial whether the agent has said and achieved nothing since the latest denial
 */
record Tools(
    Map<String, ToolCall> open,
    Map<String, ToolCall> requests,
    List<Denial> denials,
    int started,
    int succeeded,
    boolean endsOnDenial) {
  static final Tools NONE = new Tools(Map.of(), Map.of(), List.of(), 0, 0, false);

  /** An agent need not report the end of a call that it was denied. */
  boolean anyRunning() {
    return open.values().stream()
        .anyMatch(call -> denials.stream().noneMatch(denial -> isSame(denial.call(), call)));
  }

  private static boolean isSame(ToolCall a, ToolCall b) {
    return a.id().equals(b.id()) && a.kind() == b.kind();
  }

  Tools apply(SessionEvent event) {
    if (event instanceof ToolStarted e) {
      return new Tools(
          Immutable.with(open, e.call().id(), e.call()),
          requests,
          denials,
          started + 1,
          succeeded,
          endsOnDenial);
    }
    if (event instanceof ToolUpdated e) {
      return new Tools(
          Immutable.with(open, e.call().id(), e.call()),
          requests,
          denials,
          started,
          succeeded,
          endsOnDenial);
    }
    if (event instanceof ToolEnded e) {
      ToolCall call = open.get(e.callId());
      boolean did = e.succeeded() && call != null && call.kind() != ToolKind.THINK;
      boolean wasDenied =
          call != null && denials.stream().anyMatch(denial -> isSame(denial.call(), call));
      return new Tools(
          Immutable.without(open, e.callId()),
          requests,
          denials,
          started,
          succeeded + (did ? 1 : 0),
          endsOnDenial && (!did || wasDenied));
    }
    if (event instanceof PermissionRequested e) {
      return new Tools(
          open,
          Immutable.with(requests, e.requestId(), e.call()),
          denials,
          started,
          succeeded,
          endsOnDenial);
    }
    if (event instanceof PermissionAllowed e) {
      return new Tools(
          open,
          Immutable.without(requests, e.requestId()),
          denials,
          started,
          succeeded,
          endsOnDenial);
    }
    if (event instanceof PermissionDenied e) {
      return new Tools(
          open,
          Immutable.without(requests, e.requestId()),
          Immutable.plus(denials, e.denial()),
          started,
          succeeded,
          true);
    }
    if (endsOnDenial && event instanceof TextStreamed e && !e.text().isBlank()) {
      return new Tools(open, requests, denials, started, succeeded, false);
    }
    return this;
  }
}
