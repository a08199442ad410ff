package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.ToolCall;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Turns one prompt's messages into events. Guarded by its session's lock. */
final class Turn {
  private static final int OPEN_REQUEST_LIMIT = 1_000;

  private final String id;
  private final Consumer<AgentEvent> events;
  private final Runnable sendCancel;
  private final ToolCalls tools = new ToolCalls(this::emit);
  private final Map<String, Asked> asked = new LinkedHashMap<>();
  private final Deque<AgentEvent> undelivered = new ArrayDeque<>();
  private long requests;
  private boolean delivering;
  private boolean begun;
  private boolean cancelled;
  private boolean ended;

  Turn(String id, Consumer<AgentEvent> events, Runnable sendCancel) {
    this.id = id;
    this.events = events;
    this.sendCancel = sendCancel;
  }

  String id() {
    return id;
  }

  boolean isCancelled() {
    return cancelled;
  }

  void update(JsonNode update) {
    switch (Json.text(update, "sessionUpdate")) {
      case "agent_message_chunk" -> chunk(update, AgentEvent.Text::new);
      case "agent_thought_chunk" -> chunk(update, AgentEvent.Reasoning::new);
      case "tool_call", "tool_call_update" -> {
        noteWork();
        tools.update(update);
      }
      case "plan", "compaction_update", "compaction_summary_chunk" ->
          emit(new AgentEvent.Progress());
      default -> emit(new AgentEvent.KeepAlive());
    }
  }

  private void chunk(JsonNode update, Function<String, AgentEvent> event) {
    noteWork();
    String text = Content.text(update.path("content"));
    emit(text.isEmpty() ? new AgentEvent.KeepAlive() : event.apply(text));
  }

  /** An agent that is still setting a prompt up finds nothing to cancel, so it is told again. */
  private void noteWork() {
    if (cancelled && !begun) {
      sendCancel.run();
    }
    begun = true;
  }

  void ask(PermissionRequest request) {
    noteWork();
    if (cancelled || asked.size() >= OPEN_REQUEST_LIMIT) {
      request.cancel();
      return;
    }
    requests++;
    String requestId = "permission-" + requests;
    ToolCall call = tools.describe(request.params().path("toolCall"), requestId);
    asked.put(requestId, new Asked(request, call.id()));
    emit(new AgentEvent.PermissionRequested(requestId, call));
  }

  void answer(String requestId, boolean allow) {
    Asked open = asked.remove(requestId);
    // A call with no id of the agent's own could never be reported as ended.
    if (open != null && open.request().answer(allow) && !open.callId().equals(requestId)) {
      tools.allowed(open.callId());
    }
  }

  void cancel() {
    if (!cancelled) {
      cancelled = true;
      sendCancel.run();
      cancelRequests();
    }
  }

  void end(Optional<AgentEvent> used, AgentEvent last) {
    ended = true;
    cancelRequests();
    used.ifPresent(undelivered::add);
    undelivered.add(last);
    deliver();
  }

  private void cancelRequests() {
    List<Asked> open = List.copyOf(asked.values());
    asked.clear();
    open.forEach(one -> one.request().cancel());
  }

  void emit(AgentEvent event) {
    if (!ended) {
      undelivered.add(event);
      deliver();
    }
  }

  /** One call at a time, even if the consumer calls back into the session. */
  private void deliver() {
    if (delivering) {
      return;
    }
    delivering = true;
    try {
      while (!undelivered.isEmpty()) {
        events.accept(undelivered.remove());
      }
    } finally {
      delivering = false;
    }
  }

  private record Asked(PermissionRequest request, String callId) {}
}
