package dev.muster.opentelemetry;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** The spans of one turn: its own, and its tool calls'. */
record TurnSpans(String turn, OpenSpan span) {
  /** The turn in which the agent is at work, if the event shows that. */
  static Optional<String> atWork(SessionEvent event) {
    if (event instanceof SessionEvent.TurnStarted e) {
      return Optional.of(e.turn());
    } else if (event instanceof SessionEvent.ToolStarted e) {
      return Optional.of(e.turn());
    }
    return event instanceof SessionEvent.TextStreamed e ? Optional.of(e.turn()) : Optional.empty();
  }

  /** Empty unless the outcome is a stall. */
  static Optional<String> stall(TurnOutcome outcome) {
    return Optional.ofNullable(
        Map.of(TurnOutcome.STALLED, "silent", TurnOutcome.LOOPING, "looping").get(outcome));
  }

  /** Says whether it took the event, which may be of no turn or of another. */
  boolean take(SessionEvent event, Instant at) {
    if (event instanceof SessionEvent.TurnStarted e) {
      span.prompted(e.prompt());
    } else if (event instanceof SessionEvent.TextStreamed e) {
      span.answered(e.text());
    } else if (event instanceof SessionEvent.ToolStarted e) {
      // Its title may be a command or a path, so its kind is its name.
      SpanFactory.Subject tool =
          SpanFactory.Subject.of(Operation.TOOL, Operation.label(e.call().kind()));
      describe(span.start(e.call().id(), tool, at), e.call());
    } else if (event instanceof SessionEvent.ToolUpdated e) {
      span.child(e.call().id()).ifPresent(tool -> describe(tool, e.call()));
    } else if (event instanceof SessionEvent.ToolEnded e) {
      span.child(e.callId())
          .ifPresent(
              tool ->
                  tool.text("gen_ai.tool.call.result", e.output())
                      .end(e.succeeded() ? "succeeded" : "failed", !e.succeeded(), "", at));
    } else if (event instanceof SessionEvent.PermissionDenied) {
      span.event("muster.permission_denied", at);
    } else if (event instanceof SessionEvent.RetryScheduled) {
      span.forgetAnswer();
      span.event("muster.retry", at);
    } else if (event instanceof SessionEvent.UsageReported e && e.turn().equals(turn)) {
      span.spent(e.usage());
    } else if (event instanceof SessionEvent.TurnEnded e && e.turn().equals(turn)) {
      stall(e.outcome()).ifPresent(span::stalled);
      boolean failed =
          switch (e.outcome()) {
            case COMPLETED, ABORTED, INTERRUPTED -> false;
            case STALLED, LOOPING, TRUNCATED, REFUSED, FAILED -> true;
          };
      span.end(e.outcome().label(), failed, e.reason(), at);
    } else {
      return false;
    }
    return true;
  }

  private static void describe(OpenSpan tool, ToolCall call) {
    tool.set("gen_ai.tool.call.id", call.id())
        .text("muster.tool.title", call.title())
        .text("gen_ai.tool.call.arguments", call.input());
  }
}
