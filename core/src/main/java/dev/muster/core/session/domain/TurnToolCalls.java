package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent.PermissionAllowed;
import dev.muster.core.session.domain.SessionEvent.PermissionDenied;
import dev.muster.core.session.domain.SessionEvent.PermissionRequested;
import dev.muster.core.session.domain.SessionEvent.TextStreamed;
import dev.muster.core.session.domain.SessionEvent.ToolEnded;
import dev.muster.core.session.domain.SessionEvent.ToolStarted;
import dev.muster.core.session.domain.SessionEvent.ToolUpdated;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult.Denial;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A turn's tool calls and permission requests.
 *
 * @param open by call id
 * @param requests those with no answer yet, by request id
 * @param succeeded how many calls did something, which thinking does not
 * @param mayHaveChanged whether any call but a read has begun or been allowed
 * @param endsOnDenial whether the agent has said and achieved nothing since the latest denial
 */
record TurnToolCalls(
    Map<String, ToolCall> open,
    Map<String, ToolCall> requests,
    List<Denial> denials,
    int started,
    int succeeded,
    boolean endsOnDenial,
    boolean mayHaveChanged) {
  static final TurnToolCalls NONE =
      new TurnToolCalls(Map.of(), Map.of(), List.of(), 0, 0, false, false);

  /** An agent need not report the end of a call that it was denied. */
  boolean anyRunning() {
    return !open.values().stream().allMatch(this::wasDenied);
  }

  /** The titles of the calls that are running, each in quotes. */
  String running() {
    return Excerpts.some(
        open.values().stream()
            .filter(call -> !wasDenied(call))
            .map(call -> "'" + Excerpts.line(call.title(), 100) + "'")
            .toList());
  }

  private boolean wasDenied(ToolCall call) {
    return denials.stream()
        .anyMatch(
            denial -> denial.call().id().equals(call.id()) && denial.call().kind() == call.kind());
  }

  TurnToolCalls apply(SessionEvent event) {
    Optional<ToolCall> finished =
        event instanceof ToolEnded e && e.succeeded()
            ? Optional.ofNullable(open.get(e.callId()))
            : Optional.empty();
    Optional<ToolCall> achieved = finished.filter(call -> call.kind() != ToolKind.THINK);
    boolean movedOn =
        achieved.filter(call -> !wasDenied(call)).isPresent()
            || (event instanceof TextStreamed e && !e.text().isBlank());
    return new TurnToolCalls(
        open(event),
        requests(event),
        event instanceof PermissionDenied e ? Immutable.plus(denials, e.denial()) : denials,
        event instanceof ToolStarted ? started + 1 : started,
        achieved.isPresent() ? succeeded + 1 : succeeded,
        event instanceof PermissionDenied || (endsOnDenial && !movedOn),
        mayHaveChanged || begun(event).filter(call -> call.kind() != ToolKind.READ).isPresent());
  }

  private Optional<ToolCall> begun(SessionEvent event) {
    if (event instanceof PermissionAllowed e) {
      return Optional.ofNullable(requests.get(e.requestId()));
    }
    if (event instanceof ToolUpdated e) {
      return Optional.of(e.call());
    }
    return event instanceof ToolStarted e ? Optional.of(e.call()) : Optional.empty();
  }

  private Map<String, ToolCall> open(SessionEvent event) {
    if (event instanceof ToolStarted e) {
      return Immutable.with(open, e.call().id(), e.call());
    }
    if (event instanceof ToolUpdated e) {
      return Immutable.with(open, e.call().id(), e.call());
    }
    if (event instanceof ToolEnded e) {
      return Immutable.without(open, e.callId());
    }
    return event instanceof SessionEvent.RetryScheduled ? Map.of() : open;
  }

  private Map<String, ToolCall> requests(SessionEvent event) {
    if (event instanceof PermissionRequested e) {
      return Immutable.with(requests, e.requestId(), e.call());
    }
    if (event instanceof PermissionAllowed e) {
      return Immutable.without(requests, e.requestId());
    }
    if (event instanceof PermissionDenied e) {
      return Immutable.without(requests, e.requestId());
    }
    return event instanceof SessionEvent.RetryScheduled ? Map.of() : requests;
  }
}
