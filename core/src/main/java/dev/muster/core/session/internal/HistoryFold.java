package dev.muster.core.session.internal;

import dev.muster.core.json.internal.Json;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Message.Role;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Folds a stretch of events into messages. A message depends only on events that stand together, so
 * a page can be made without reading from the stream's start. A tool call is the exception: it is
 * filled in by later events, which {@link #refine} takes from beyond the stretch.
 */
final class HistoryFold {
  /** A message, and the position of its first event. */
  record Entry(long position, Message message) {}

  private final List<Entry> entries = new ArrayList<>();
  private final StringBuilder streamed = new StringBuilder();

  /** The index of the message of each call that may yet be filled in, by the call's id. */
  private final Map<String, Integer> openCalls = new HashMap<>();

  private @Nullable Entry streaming;

  void add(long position, SessionEvent event) {
    refine(event);
    if (event instanceof SessionEvent.TextStreamed e) {
      addPiece(position, e.turn(), Role.AGENT, e.text());
    } else if (event instanceof SessionEvent.ReasoningStreamed e) {
      addPiece(position, e.turn(), Role.REASONING, e.text());
    } else if (event instanceof SessionEvent.TurnStarted e) {
      Optional<String> notice = e.prompt().notice();
      addMessage(
          position,
          e.turn(),
          notice.isPresent() ? Role.NOTICE : Role.USER,
          notice.orElseGet(e.prompt()::text));
    } else if (event instanceof SessionEvent.ToolStarted e) {
      addMessage(position, e.turn(), Role.TOOL, describe(e.call()));
      openCalls.put(e.call().id(), entries.size() - 1);
    } else if (event instanceof SessionEvent.QuestionAsked e) {
      addMessage(position, e.turn(), Role.TOOL, "a question to the user\n" + e.question().text());
    } else if (event instanceof SessionEvent.QuestionAnswered e) {
      addMessage(
          position,
          e.turn(),
          Role.TOOL_RESULT,
          e.answer().map(Json::write).orElse("the user did not answer"));
    } else if (event instanceof SessionEvent.NoticeTold e) {
      addMessage(position, e.turn(), Role.NOTICE, e.text());
    } else if (event instanceof SessionEvent.ToolEnded e) {
      addMessage(
          position,
          e.turn(),
          Role.TOOL_RESULT,
          e.succeeded() ? e.output() : ("failed\n" + e.output()).strip());
    } else if (event instanceof SessionEvent.PermissionDenied e) {
      addMessage(
          position,
          e.turn(),
          Role.TOOL_RESULT,
          "'" + e.denial().call().title() + "' was denied: " + e.denial().reason());
    } else if (event instanceof SessionEvent.Compacted e) {
      addMessage(position, e.turn(), Role.SUMMARY, e.summary());
    } else if (event instanceof SessionEvent.Inherited e) {
      entries.add(new Entry(position, e.message()));
    } else if (event instanceof SessionEvent.PermissionRequested
        || event instanceof SessionEvent.RetryScheduled) {
      endStreaming();
    } else if (event instanceof SessionEvent.TurnEnded e && e.outcome() != TurnOutcome.COMPLETED) {
      markOutcome(e);
    }
  }

  boolean hasOpenCalls() {
    return !openCalls.isEmpty();
  }

  /** Takes what an event says of the calls so far, and adds no message. */
  void refine(SessionEvent event) {
    if (event instanceof SessionEvent.ToolUpdated e) {
      rewrite(e.call(), true);
    } else if (event instanceof SessionEvent.PermissionRequested e) {
      // Some agents describe a call only when they ask about it.
      rewrite(e.call(), false);
    } else if (event instanceof SessionEvent.ToolEnded e) {
      openCalls.remove(e.callId());
    } else if (event instanceof SessionEvent.TurnEnded e) {
      openCalls.values().removeIf(index -> entries.get(index).message().turn().equals(e.turn()));
    } else if (event instanceof SessionEvent.RetryScheduled) {
      openCalls.clear();
    }
  }

  private void rewrite(ToolCall call, boolean evenIfShorter) {
    Integer index = openCalls.get(call.id());
    if (index != null) {
      Entry old = entries.get(index);
      String text = describe(call);
      if (evenIfShorter || text.length() > old.message().text().length()) {
        entries.set(
            index, new Entry(old.position(), Message.of(old.message().turn(), Role.TOOL, text)));
      }
    }
  }

  private static String describe(ToolCall call) {
    String said = (call.title() + "\n" + call.input()).strip();
    List<String> unsaid = Immutable.without(call.paths(), said::contains);
    return unsaid.isEmpty() ? said : said + "\n" + Excerpts.some(unsaid);
  }

  List<Entry> messages() {
    endStreaming();
    return entries;
  }

  private void markOutcome(SessionEvent.TurnEnded ended) {
    // A turn that never left the queue has no message, and must not split the running turn's.
    if (streaming != null && !streaming.message().turn().equals(ended.turn())) {
      return;
    }
    endStreaming();
    int last = entries.size() - 1;
    if (last >= 0 && entries.get(last).message().turn().equals(ended.turn())) {
      entries.set(
          last,
          new Entry(
              entries.get(last).position(),
              entries.get(last).message().withOutcome(ended.outcome())));
    }
  }

  private void addMessage(long position, String turn, Role role, String text) {
    endStreaming();
    entries.add(new Entry(position, Message.of(turn, role, text)));
  }

  private void addPiece(long position, String turn, Role role, String text) {
    if (streaming == null || streaming.message().role() != role) {
      endStreaming();
      streaming = new Entry(position, Message.of(turn, role, ""));
    }
    streamed.append(text);
  }

  private void endStreaming() {
    if (streaming != null) {
      Message start = streaming.message();
      entries.add(
          new Entry(
              streaming.position(), Message.of(start.turn(), start.role(), streamed.toString())));
      streamed.setLength(0);
      streaming = null;
    }
  }
}
