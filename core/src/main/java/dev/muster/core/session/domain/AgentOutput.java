package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.session.domain.SessionInput.Alarm;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import java.time.Duration;
import java.util.Optional;

/** Takes in what the agent produces during a running turn. */
final class AgentOutput {
  private static final Duration BATCH_TIME = Duration.ofMillis(100);
  private static final int BATCH_SIZE = 64 * 1024;
  private static final int TOOL_TEXT = 20_000;
  private static final int OPEN_CALLS = 1000;

  private AgentOutput() {}

  static void take(SessionTransition t, SessionLimits limits, AgentEvent event) {
    TurnState turn = t.turn();
    if (event instanceof AgentEvent.Text e) {
      batch(t, limits, e.text(), false);
    } else if (event instanceof AgentEvent.Reasoning e) {
      batch(t, limits, e.text(), true);
    } else if (event instanceof AgentEvent.ToolStarted e) {
      ToolCall call = bounded(e.call());
      ToolCall known = turn.tools().open().get(call.id());
      if (!call.equals(known)) {
        t.record(
            known == null
                ? new SessionEvent.ToolStarted(turn.id(), call)
                : new SessionEvent.ToolUpdated(turn.id(), call));
      }
      RecentAgentEvents recent = t.activity().heard().plus(call);
      if (known == null || (recent.news() && !call.equals(known))) {
        t.update(
            t.activity()
                .with(recent)
                .with(RepeatedText.NONE)
                .with(t.activity().waits().began(call.id(), t.now())));
        t.progressed();
      }
    } else if (event instanceof AgentEvent.ToolEnded e) {
      if (turn.tools().open().containsKey(e.callId())) {
        t.record(
            new SessionEvent.ToolEnded(
                turn.id(), e.callId(), e.succeeded(), Excerpts.ends(e.output(), TOOL_TEXT)));
        boolean quiet = e.succeeded() || e.output().isBlank();
        boolean repeating = t.turn().repeats().rounds() > 1;
        t.update(
            t.activity().with(t.activity().waits().ended(e.callId(), quiet, repeating, t.now())));
        t.progressed();
      }
    } else if (event instanceof AgentEvent.Used e) {
      t.record(new SessionEvent.UsageReported(turn.id(), e.usage()));
    } else if (event instanceof AgentEvent.Progress) {
      t.progressed();
    } else if (!(event instanceof AgentEvent.KeepAlive)) {
      throw new AssertionError("the session machine has no transition for " + event);
    }
  }

  static ToolCall bounded(ToolCall call) {
    return ToolCall.of(call.id(), call.kind(), Excerpts.ends(call.title(), TOOL_TEXT))
        .withPaths(call.paths())
        .withInput(Excerpts.ends(call.input(), TOOL_TEXT));
  }

  /** The limit that the turn has gone past, in words. */
  static Optional<String> exceededLimit(SessionTransition t, SessionLimits limits) {
    TurnToolCalls tools = t.turn().tools();
    if (size(t) > limits.turnSize()) {
      return Optional.of("the turn reached its size limit of " + limits.turnSize() + " characters");
    }
    if (tools.open().size() + tools.requests().size() + tools.denials().size() > OPEN_CALLS) {
      return Optional.of(
          "the turn reached its limit of " + OPEN_CALLS + " open or denied tool calls");
    }
    return Optional.empty();
  }

  /** Makes sure that a flush timer is on its way. */
  static void awaitFlush(SessionTransition t) {
    SessionActivity.Batch batch = t.activity().batch();
    if (!batch.timed()) {
      t.update(t.activity().with(new SessionActivity.Batch(batch.text(), batch.reasoning(), true)));
      t.setTimer(BATCH_TIME, Alarm.FLUSH, "");
    }
  }

  static void flushTimerFired(SessionTransition t) {
    t.flush();
    t.update(t.activity().with(SessionActivity.Batch.NONE));
  }

  private static long size(SessionTransition t) {
    return t.turn().answer().size() + t.activity().batch().text().length();
  }

  private static void batch(
      SessionTransition t, SessionLimits limits, String piece, boolean reasoning) {
    if (piece.isEmpty()) {
      return;
    }
    if (t.activity().batch().reasoning() != reasoning) {
      t.flush();
    }
    // One character past the limit shows that there was more; a second keeps a pair whole.
    long room = Math.max(0, limits.turnSize() - size(t)) + 1;
    String kept = piece;
    if (piece.length() > room) {
      kept =
          piece.substring(
              0, (int) room + (Character.isLowSurrogate(piece.charAt((int) room)) ? 1 : 0));
    }
    SessionActivity.Batch batch = t.activity().batch();
    t.update(
        t.activity()
            .with(new SessionActivity.Batch(batch.text().plus(kept), reasoning, batch.timed()))
            .with(t.activity().repeatedText().plus(kept, reasoning)));
    if (RecentAgentEvents.hasWords(kept)) {
      // An answer may well hold data that repeats.
      RecentAgentEvents recent =
          reasoning ? t.activity().heard().plusThought(kept) : t.activity().heard();
      t.update(t.activity().with(recent));
      if (!reasoning || recent.news()) {
        t.progressed();
      }
    }
    awaitFlush(t);
    if (t.activity().batch().text().length() >= BATCH_SIZE) {
      t.flush();
    }
  }
}
