package dev.muster.core.session.internal;

import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Message.Role;
import dev.muster.core.turn.domain.TurnOutcome;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Folds a stretch of events into messages. A message depends only on events that stand together, so
 * a page can be made without reading from the stream's start.
 */
final class Transcript {
  /** A message, and the position of its first event. */
  record Placed(long position, Message message) {}

  private final List<Placed> placed = new ArrayList<>();
  private final StringBuilder streamed = new StringBuilder();
  private @Nullable Placed streaming;

  void add(long position, SessionEvent event) {
    if (event instanceof SessionEvent.TextStreamed e) {
      stream(position, e.turn(), Role.AGENT, e.text());
    } else if (event instanceof SessionEvent.ReasoningStreamed e) {
      stream(position, e.turn(), Role.REASONING, e.text());
    } else if (event instanceof SessionEvent.TurnStarted e) {
      whole(position, e.turn(), Role.USER, e.prompt().text());
    } else if (event instanceof SessionEvent.ToolStarted e) {
      whole(position, e.turn(), Role.TOOL, (e.call().title() + "\n" + e.call().input()).strip());
    } else if (event instanceof SessionEvent.ToolEnded e) {
      whole(
          position,
          e.turn(),
          Role.TOOL_RESULT,
          e.succeeded() ? e.output() : ("failed\n" + e.output()).strip());
    } else if (event instanceof SessionEvent.PermissionDenied e) {
      whole(
          position,
          e.turn(),
          Role.TOOL_RESULT,
          "'" + e.denial().call().title() + "' was denied: " + e.denial().reason());
    } else if (event instanceof SessionEvent.Compacted e) {
      whole(position, e.turn(), Role.SUMMARY, e.summary());
    } else if (event instanceof SessionEvent.Inherited e) {
      placed.add(new Placed(position, e.message()));
    } else if (event instanceof SessionEvent.PermissionRequested
        || event instanceof SessionEvent.RetryScheduled) {
      endStreaming();
    } else if (event instanceof SessionEvent.TurnEnded e && e.outcome() != TurnOutcome.COMPLETED) {
      mark(e);
    }
  }

  List<Placed> messages() {
    endStreaming();
    return placed;
  }

  private void mark(SessionEvent.TurnEnded ended) {
    // A turn that never left the queue has no message, and must not split the running turn's.
    if (streaming != null && !streaming.message().turn().equals(ended.turn())) {
      return;
    }
    endStreaming();
    int last = placed.size() - 1;
    if (last >= 0 && placed.get(last).message().turn().equals(ended.turn())) {
      placed.set(
          last,
          new Placed(
              placed.get(last).position(),
              placed.get(last).message().withOutcome(ended.outcome())));
    }
  }

  private void whole(long position, String turn, Role role, String text) {
    endStreaming();
    placed.add(new Placed(position, Message.of(turn, role, text)));
  }

  private void stream(long position, String turn, Role role, String text) {
    if (streaming == null || streaming.message().role() != role) {
      endStreaming();
      streaming = new Placed(position, Message.of(turn, role, ""));
    }
    streamed.append(text);
  }

  private void endStreaming() {
    if (streaming != null) {
      Message start = streaming.message();
      placed.add(
          new Placed(
              streaming.position(), Message.of(start.turn(), start.role(), streamed.toString())));
      streamed.setLength(0);
      streaming = null;
    }
  }
}
