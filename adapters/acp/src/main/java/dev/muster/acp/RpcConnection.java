package dev.muster.acp;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.agent.spi.AgentException;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.FailureCause;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** JSON-RPC with one agent process. No method blocks; answers arrive on its reader thread. */
final class RpcConnection implements AgentProcess.Listener {
  private static final int METHOD_NOT_FOUND = -32601;

  /** Takes the messages that the agent begins, in order. */
  interface Handler {
    /** Takes the parameters of a {@code session/update}. */
    void update(JsonNode params);

    /** Takes a request for permission, and must see that it is answered. */
    void permission(PermissionRequest request);

    /** Takes a question for the user, and must see that it is answered. */
    default void question(QuestionRequest request) {
      request.cancel();
    }

    /** The agent no longer waits for the answer to its request of this id. */
    default void withdrawn(JsonNode id) {}

    /** The agent will send no more. */
    default void lost(String reason) {}
  }

  private final AgentProcess process;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<String, Pending> pending = new ConcurrentHashMap<>();
  private volatile Handler handler;
  private volatile @Nullable String lostReason;

  RpcConnection(AgentProcess.Factory processes, ProcessCommand processCommand, Handler handler) {
    this.handler = handler;
    this.process = processes.create(processCommand, this);
  }

  AgentProcess process() {
    return process;
  }

  void setHandler(Handler next) {
    handler = next;
  }

  /** The result; or an {@link ErrorResponse}, or a {@link MusterException} if the agent is lost. */
  CompletableFuture<JsonNode> request(String method, ObjectNode params) {
    CompletableFuture<JsonNode> answer = new CompletableFuture<>();
    request(method, params, answer);
    return answer;
  }

  /** As above, for what depends on the answer to run before the next message is read. */
  void request(String method, ObjectNode params, CompletableFuture<JsonNode> answer) {
    long id = lastId.incrementAndGet();
    Pending request = new Pending(method, answer);
    pending.put(Long.toString(id), request);
    process.send(message().put("id", id).put("method", method).set("params", params));
    String reason = lostReason;
    if (reason != null) {
      lost(reason);
    }
  }

  void sendNotification(String method, ObjectNode params) {
    process.send(message().put("method", method).set("params", params));
  }

  /** The failure for a problem that reads on from "the agent". */
  MusterException failure(String problem) {
    return new MusterException(process.explain(problem));
  }

  /** The same, where the agent lacks what the session needs. */
  AgentException unsupported(String problem) {
    return new AgentException(process.explain(problem), new FailureCause.Unsupported());
  }

  @Override
  public void line(String line) {
    List<JsonNode> messages;
    try {
      messages = ProtocolJson.objectsIn(line);
    } catch (StreamConstraintsException e) {
      // It may be what a turn waits for, so it cannot be skipped.
      process.abort("sent a message that is nested too deeply or has too many values");
      return;
    }
    if (messages.isEmpty()) {
      process.noteStrayLine(line);
    }
    for (JsonNode message : messages) {
      if (lostReason == null) {
        take(process.secrets().maskKeys(message), line);
      }
    }
  }

  private void take(JsonNode message, String line) {
    // The two sides number their requests apart: only the method tells a request from an answer.
    String method = ProtocolJson.text(message, "method");
    if (method.isEmpty()) {
      if (!answered(message)) {
        process.noteStrayLine(line);
      }
    } else if (method.equals("session/update") && !message.hasNonNull("id")) {
      handler.update(message.path("params"));
    } else if (method.equals("$/cancel_request") && !message.hasNonNull("id")) {
      handler.withdrawn(message.at("/params/requestId"));
    } else if (message.has("id")) {
      requested(message.path("id"), method, message.path("params"));
    }
  }

  private void requested(JsonNode id, String method, JsonNode params) {
    ObjectNode answer = message().set("id", id);
    Consumer<ObjectNode> reply = result -> process.send(answer.set("result", result));
    if (method.equals("session/request_permission")) {
      handler.permission(new PermissionRequest(id, params, reply));
    } else if (method.equals("elicitation/create")) {
      handler.question(new QuestionRequest(id, params, reply));
    } else {
      answer.putObject("error").put("code", METHOD_NOT_FOUND).put("message", "Method not found");
      process.send(answer);
    }
  }

  private boolean answered(JsonNode message) {
    boolean isAnswer = message.has("result") || message.has("error") || message.has("jsonrpc");
    Pending request = isAnswer ? pending.remove(ProtocolJson.text(message, "id")) : null;
    if (request == null) {
      return false;
    }
    if (message.hasNonNull("error")) {
      request
          .answer()
          .completeExceptionally(
              new ErrorResponse(process, request.method(), message.path("error")));
    } else {
      request.answer().complete(message.path("result"));
    }
    return true;
  }

  @Override
  public void lost(String reason) {
    lostReason = reason;
    for (String id : List.copyOf(pending.keySet())) {
      Pending request = pending.remove(id);
      if (request != null) {
        request.answer().completeExceptionally(new MusterException(reason));
      }
    }
    handler.lost(reason);
  }

  private static ObjectNode message() {
    return Json.object().put("jsonrpc", "2.0");
  }

  private record Pending(String method, CompletableFuture<JsonNode> answer) {}
}
