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
  private static final int LIVE_OUTPUT = 200_000;
  private static final int OPEN_CALLS = 1000;

  private AgentOutput() {}

  static void take(SessionTransition t, SessionLimits limits, AgentEvent event) {
    TurnState turn = t.turn();
    if (event instanceof AgentEvent.Text e) {
      batch(t, limits, e.text(), false);
    } else if (event instanceof AgentEvent.Reasoning e) {
      batch(t, limits, e.text(), true);
    } else if (event instanceof AgentEvent.ToolStarted e) {
      ToolCall call = bounded(t, e.call());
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
                turn.id(),
                e.callId(),
                e.succeeded(),
                Excerpts.ends(e.output(), ReportBounds.TOOL_TEXT)));
        boolean quiet = e.succeeded() || e.output().isBlank();
        boolean repeating = t.turn().repeats().rounds() > 1;
        t.update(
            t.activity().with(t.activity().waits().ended(e.callId(), quiet, repeating, t.now())));
        t.progressed();
      }
    } else if (event instanceof AgentEvent.ToolOutput e) {
      if (turn.tools().open().containsKey(e.callId())) {
        printed(t, e);
      }
    } else if (event instanceof AgentEvent.Used e) {
      t.record(new SessionEvent.UsageReported(turn.id(), e.usage()));
    } else if (event instanceof AgentEvent.Progress) {
      t.progressed();
    } else if (!(event instanceof AgentEvent.KeepAlive)) {
      throw new AssertionError("the session machine has no transition for " + event);
    }
  }

  static ToolCall bounded(SessionTransition t, ToolCall call) {
    return ReportBounds.call(call, !t.facts().details().isFull());
  }

  /** A spinner, or one line over and over, is shown but is not progress. */
  private static void printed(SessionTransition t, AgentEvent.ToolOutput output) {
    Optional<String> call = Optional.of(output.callId());
    flushUnless(t, false, call);
    StoredDetails stored = t.facts().details();
    int room =
        LIVE_OUTPUT
            - stored.printed().getOrDefault(output.callId(), 0)
            - t.activity().batch().text().length();
    if (room > 0 && !stored.isFull() && !output.text().isEmpty()) {
      boolean fits = output.text().length() < room;
      addToBatch(
          t,
          fits
              ? output.text()
              : Excerpts.ends(output.text(), room) + "\n[more output is left out]\n",
          false,
          call);
    }
    if (RecentAgentEvents.hasWords(output.text())) {
      RecentAgentEvents recent = t.activity().heard().plusOutput(output.text());
      t.update(t.activity().with(recent));
      if (recent.news()) {
        t.progressed();
      }
    }
  }

  private static void flushUnless(SessionTransition t, boolean reasoning, Optional<String> call) {
    SessionActivity.Batch batch = t.activity().batch();
    if (batch.reasoning() != reasoning || !batch.call().equals(call)) {
      t.flush();
    }
  }

  private static void addToBatch(
      SessionTransition t, String piece, boolean reasoning, Optional<String> call) {
    SessionActivity.Batch batch = t.activity().batch();
    t.update(
        t.activity()
            .with(
                new SessionActivity.Batch(
                    batch.text().plus(piece), reasoning, call, batch.timed())));
    awaitFlush(t);
    if (t.activity().batch().text().length() >= BATCH_SIZE) {
      t.flush();
    }
  }

  /** The limit that the turn has gone past, in words. */
  static Optional<String> exceededLimit(SessionTransition t, SessionLimits limits) {
    TurnToolCalls tools = t.turn().tools();
    if (size(t) > limits.turnSize()) {
      return Optional.of("the turn reached its size limit of " + limits.turnSize() + " characters");
    }
    if (tools.open().size()
            + tools.requests().size()
            + tools.denials().size()
            + t.turn().questions().size()
        > OPEN_CALLS) {
      return Optional.of(
          "the turn reached its limit of " + OPEN_CALLS + " open or denied tool calls");
    }
    return Optional.empty();
  }

  /** Makes sure that a flush timer is on its way. */
  static void awaitFlush(SessionTransition t) {
    SessionActivity.Batch batch = t.activity().batch();
    if (!batch.timed()) {
      t.update(
          t.activity()
              .with(
                  new SessionActivity.Batch(batch.text(), batch.reasoning(), batch.call(), true)));
      t.setTimer(BATCH_TIME, Alarm.FLUSH, "");
    }
  }

  static void flushTimerFired(SessionTransition t) {
    t.flush();
    t.update(t.activity().with(SessionActivity.Batch.NONE));
  }

  private static long size(SessionTransition t) {
    SessionActivity.Batch batch = t.activity().batch();
    return t.turn().answer().size() + (batch.call().isPresent() ? 0 : batch.text().length());
  }

  private static void batch(
      SessionTransition t, SessionLimits limits, String piece, boolean reasoning) {
    if (piece.isEmpty()) {
      return;
    }
    flushUnless(t, reasoning, Optional.empty());
    // One character past the limit shows that there was more; a second keeps a pair whole.
    long room = Math.max(0, limits.turnSize() - size(t)) + 1;
    String kept = piece;
    if (piece.length() > room) {
      kept =
          piece.substring(
              0, (int) room + (Character.isLowSurrogate(piece.charAt((int) room)) ? 1 : 0));
    }
    t.update(t.activity().with(t.activity().repeatedText().plus(kept, reasoning)));
    if (RecentAgentEvents.hasWords(kept)) {
      // An answer may well hold data that repeats.
      RecentAgentEvents recent =
          reasoning ? t.activity().heard().plusThought(kept) : t.activity().heard();
      t.update(t.activity().with(recent));
      if (!reasoning || recent.news()) {
        t.progressed();
      }
    }
    addToBatch(t, kept, reasoning, Optional.empty());
  }
}
