package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.ToolCall;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns one prompt's messages into events. Guarded by its session's lock. */
final class AcpTurn {
  private static final int OPEN_REQUEST_LIMIT = 1_000;

  private final String id;
  private final AgentProfile profile;
  private final Consumer<AgentEvent> events;
  private final Runnable sendCancel;
  private final ToolCallTracker tools;
  private final AnswerText text;
  private final Map<String, OpenRequest> openRequests = new LinkedHashMap<>();
  private final Map<String, QuestionRequest> openQuestions = new LinkedHashMap<>();
  private final RecentReports reports = new RecentReports();
  private final Deque<AgentEvent> undelivered = new ArrayDeque<>();
  private long requests;
  private long work;
  private int unansweredNotices;
  private @Nullable StopReason stop;
  private boolean silentSinceDenial;
  private boolean delivering;
  private boolean begun;
  private boolean cancelled;
  private boolean ended;

  AcpTurn(
      String id,
      AgentProfile profile,
      Scheduler clock,
      SecretMask secrets,
      Consumer<AgentEvent> events,
      Runnable sendCancel) {
    this.id = id;
    this.profile = profile;
    this.events = events;
    this.sendCancel = sendCancel;
    this.tools = new ToolCallTracker(this::emit, secrets::maskKeys);
    this.text = new AnswerText(profile, clock, this::emit);
  }

  String id() {
    return id;
  }

  boolean isCancelled() {
    return cancelled;
  }

  /** Whether the prompt could be sent again without doing anything twice. */
  boolean mayRepeat() {
    return !cancelled && !ended && text.isEmpty() && tools.isEmpty();
  }

  /** Takes an update, and tells whether it showed work. */
  boolean update(JsonNode update) {
    long before = work;
    switch (ProtocolJson.text(update, "sessionUpdate")) {
      case "agent_message_chunk" -> chunk(update, this::answerChunk);
      case "agent_thought_chunk" -> chunk(update, text::thought);
      case "tool_call", "tool_call_update" -> {
        noteWork();
        if (ProtocolJson.text(update, "sessionUpdate").equals("tool_call")) {
          text.toolUsed();
        }
        tools.update(update);
      }
      case "plan", "compaction_update", "compaction_summary_chunk" ->
          emit(isNew(update) ? new AgentEvent.Progress() : new AgentEvent.KeepAlive());
      default -> {
        text.status(update);
        emit(new AgentEvent.KeepAlive());
      }
    }
    return work != before;
  }

  private void chunk(JsonNode update, BiConsumer<String, String> take) {
    noteWork();
    String piece = ContentBlocks.text(update.path("content"));
    if (piece.isEmpty()) {
      emit(new AgentEvent.KeepAlive());
    } else {
      take.accept(ProtocolJson.text(update, "messageId"), piece);
    }
  }

  private void answerChunk(String messageId, String piece) {
    silentSinceDenial = false;
    text.chunk(messageId, piece);
  }

  /** A report that was made before is a heartbeat, whatever counter its {@code _meta} holds. */
  private boolean isNew(JsonNode update) {
    return reports.isNew(
        update.properties().stream().filter(field -> !field.getKey().equals("_meta")).toList());
  }

  /** An agent that is still setting a prompt up finds nothing to cancel, so it is told again. */
  private void noteWork() {
    if (cancelled && (!begun || (isAnswered() && unansweredNotices > 0))) {
      sendCancel.run();
    }
    begun = true;
  }

  void ask(PermissionRequest request) {
    noteWork();
    String callId = ProtocolJson.text(request.params().path("toolCall"), "toolCallId");
    if (cancelled
        || openRequests.size() >= OPEN_REQUEST_LIMIT
        || (isAnswered() && !tools.isOpen(callId))) {
      tools.denied(callId);
      request.cancel();
      return;
    }
    requests++;
    String requestId = "permission-" + requests;
    ToolCall call = tools.describe(request.params().path("toolCall"), requestId);
    openRequests.put(requestId, new OpenRequest(request, call.id()));
    emit(new AgentEvent.PermissionRequested(requestId, call));
  }

  /** Answers a request, and tells whether it was still open. */
  boolean answer(String requestId, boolean allow) {
    OpenRequest open = openRequests.remove(requestId);
    if (open == null) {
      return false;
    }
    if (!open.request().answer(allow)) {
      silentSinceDenial = true;
      tools.denied(open.callId());
    } else if (!open.callId().equals(requestId)) {
      // A call with no id of the agent's own could never be reported as ended.
      tools.allowed(open.callId());
    }
    return true;
  }

  void ask(QuestionRequest request) {
    noteWork();
    if (cancelled || isAnswered() || openQuestions.size() >= OPEN_REQUEST_LIMIT) {
      request.cancel();
      return;
    }
    requests++;
    String requestId = "question-" + requests;
    openQuestions.put(requestId, request);
    emit(new AgentEvent.QuestionAsked(requestId, request.question()));
  }

  void reply(String requestId, Optional<Map<String, List<String>>> answer) {
    QuestionRequest open = openQuestions.remove(requestId);
    if (open != null) {
      open.answer(answer);
    }
  }

  /** Closes the question or request that has this id of the agent's. Tells whether one was open. */
  boolean withdraw(JsonNode id) {
    for (Map.Entry<String, QuestionRequest> open : List.copyOf(openQuestions.entrySet())) {
      if (open.getValue().id().equals(id)) {
        open.getValue().cancel();
        openQuestions.remove(open.getKey());
        emit(new AgentEvent.RequestWithdrawn(open.getKey()));
        return true;
      }
    }
    for (Map.Entry<String, OpenRequest> open : List.copyOf(openRequests.entrySet())) {
      if (open.getValue().request().id().equals(id)) {
        openRequests.remove(open.getKey());
        open.getValue().request().cancel();
        tools.denied(open.getValue().callId());
        emit(new AgentEvent.RequestWithdrawn(open.getKey()));
        return true;
      }
    }
    return false;
  }

  /** A notice was sent. The turn stays open until its answer, since the agent may work on it. */
  void noticeSent() {
    unansweredNotices++;
  }

  void noticeAnswered() {
    unansweredNotices--;
  }

  /** The agent has answered the prompt, though more may yet come. */
  void answered(StopReason reason, Optional<AgentEvent.Used> used) {
    stop = reason;
    if (tools.isEmpty() && used.filter(spent -> spent.usage().outputTokens() > 0).isPresent()) {
      text.outputTokensReported();
    }
    used.ifPresent(this::emit);
    cancelRequests(open -> !tools.isOpen(open.callId()));
  }

  boolean isAnswered() {
    return stop != null;
  }

  /**
   * How the turn ends, by all that has come; empty if it is not over.
   *
   * @param explain makes a reason of a problem that reads on from "the agent"
   */
  Optional<AgentEvent> outcome(UnaryOperator<String> explain) {
    StopReason reason = stop;
    if (reason == null || unansweredNotices > 0) {
      return Optional.empty();
    }
    Optional<String> error = text.error();
    Optional<AgentEvent.Failed> limit = text.usageLimit(explain);
    if (cancelled) {
      reason = StopReason.CANCELLED;
    } else if (error.isPresent()) {
      return Optional.of(
          new AgentEvent.Failed(
              explain.apply("met an error: " + error.get()), ErrorResponse.isPassing(error.get())));
    } else if (limit.isPresent()) {
      return Optional.of(limit.get());
    } else if (text.isRefusal()
        || (silentSinceDenial && (reason == StopReason.CANCELLED || profile.stopsAtDenial()))) {
      // Codex takes a denial for a cancel.
      reason = StopReason.REFUSED;
    } else if (reason == StopReason.FINISHED && tools.anyOpen()) {
      return Optional.empty();
    } else {
      text.finish();
    }
    return Optional.of(new AgentEvent.Ended(reason));
  }

  void cancel() {
    if (!cancelled) {
      cancelled = true;
      sendCancel.run();
      cancelRequests(open -> true);
    }
  }

  void end(Optional<AgentEvent.Used> used, AgentEvent last) {
    ended = true;
    cancelRequests(open -> true);
    used.ifPresent(undelivered::add);
    undelivered.add(last);
    deliver();
  }

  /** Cancels those requests for permission, and every question. */
  private void cancelRequests(Predicate<OpenRequest> which) {
    List<OpenRequest> open = openRequests.values().stream().filter(which).toList();
    openRequests.values().removeIf(which);
    open.forEach(one -> one.request().cancel());
    openQuestions.values().forEach(QuestionRequest::cancel);
    openQuestions.clear();
  }

  void emit(AgentEvent event) {
    if (!ended) {
      work += event instanceof AgentEvent.KeepAlive || event instanceof AgentEvent.Used ? 0 : 1;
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

  private record OpenRequest(PermissionRequest request, String callId) {}
}
