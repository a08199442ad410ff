package dev.muster.core.session.internal;

import dev.muster.core.UnknownIdException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.SessionReport;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.domain.SessionMachine;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.session.domain.Watchdog;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Makes a session's report from the journal. No pattern can recognise every secret, so without text
 * a report is built up from what is known to be safe, and nothing is filtered out of it.
 */
record SessionReporter(Engine engine, SessionStore store, boolean withText) {
  private record Report(
      String session,
      String name,
      String state,
      Optional<Watchdog.Tier> tier,
      List<ToolCall> openTools,
      Optional<String> model,
      String folder,
      Instant createdAt,
      long messageCount,
      Optional<Usage> usage,
      Map<String, String> versions,
      List<Moment> lastEvents)
      implements SessionReport {}

  CompletableFuture<SessionReport> report(String id, Optional<SessionDriver> live) {
    String stream = SessionStore.PREFIX + id;
    return store
        .load(stream)
        .thenCompose(
            folded ->
                store
                    .history(id)
                    .count(Long.MAX_VALUE, 0)
                    .thenCombine(
                        SharedReportFields.lastEvents(
                            engine, store.codec(), stream, withText, SessionReporter::safeDetail),
                        (count, events) ->
                            report(
                                id,
                                live.map(SessionDriver::state).orElse(folded.state()),
                                live,
                                count,
                                events)));
  }

  private SessionReport report(
      String id,
      SessionState state,
      Optional<SessionDriver> live,
      long messages,
      List<SessionReport.Moment> events) {
    SessionEvent.SessionOpened opened =
        state
            .opened()
            .orElseThrow(
                () ->
                    new UnknownIdException("there is no session '" + Excerpts.line(id, 100) + "'"));
    SessionMachine machine =
        live.map(SessionDriver::machine)
            .orElse(
                opened.team().isPresent()
                    ? SessionMachine.member(SessionLimits.defaults(), PermissionPolicy.EDITS)
                    : SessionMachine.solo(SessionLimits.defaults(), PermissionPolicy.EDITS));
    String stored = state.runningTurn().isPresent() ? "running" : "idle";
    String label = state.isClosed() ? "closed" : live.isPresent() ? lower(state.phase()) : stored;
    List<ToolCall> tools =
        state.openTools().stream()
            .map(call -> withText ? call : ToolCall.of("", call.kind(), ""))
            .toList();
    return new Report(
        id,
        opened.name(),
        label,
        machine.tier(state),
        tools,
        opened.model(),
        opened.folder(),
        opened.at(),
        messages,
        state.usage(),
        SharedReportFields.versions(),
        events);
  }

  private static String safeDetail(SessionEvent event) {
    if (event instanceof SessionEvent.TurnStarted e) {
      return e.prompt().text().length() + " characters";
    }
    if (event instanceof SessionEvent.TextStreamed e) {
      return e.text().length() + " characters";
    }
    if (event instanceof SessionEvent.ToolStarted e) {
      return lower(e.call().kind());
    }
    if (event instanceof SessionEvent.PermissionRequested e) {
      return lower(e.call().kind());
    }
    if (event instanceof SessionEvent.ToolEnded e) {
      return e.succeeded() ? "succeeded" : "failed";
    }
    if (event instanceof SessionEvent.AgentConnected e) {
      return e.resumed() ? "resumed" : "new";
    }
    if (event instanceof SessionEvent.UsageReported e) {
      return e.usage().tokens() + " tokens";
    }
    if (event instanceof SessionEvent.RetryScheduled e) {
      return "in " + Excerpts.duration(e.delay());
    }
    return event instanceof SessionEvent.TurnEnded e
        ? SharedReportFields.outcome(e.outcome(), e.reason())
        : "";
  }

  private static String lower(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
