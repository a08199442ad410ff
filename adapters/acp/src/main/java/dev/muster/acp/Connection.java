package dev.muster.acp;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.text.internal.Excerpts;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JSON-RPC with one agent process. No method blocks; answers arrive on its reader thread. */
final class Connection implements AgentProcess.Listener {
  private static final int METHOD_NOT_FOUND = -32601;
  private static final int AUTHENTICATION_REQUIRED = -32000;

  /** Takes the messages that the agent begins, in order. */
  interface Handler {
    /** Takes the parameters of a {@code session/update}. */
    void update(JsonNode params);

    /** Takes a request for permission, and must see that it is answered. */
    void permission(PermissionRequest request);
  }

  /** The protocol has no code for these, so agents pass on their provider's status or words. */
  private static final Pattern PASSING =
      Pattern.compile(
          "(?i)with error (429|50[234]|529):|rate.?limit|too many requests|overloaded|(service|temporarily) unavailable");

  private final Json json = new Json();
  private final AgentProcess process;
  private final AtomicLong lastId = new AtomicLong();
  private final Map<String, Pending> pending = new ConcurrentHashMap<>();
  private volatile Handler handler;
  private volatile @Nullable String lostReason;

  Connection(AgentProcess.Factory processes, Handler handler) {
    this.handler = handler;
    this.process = processes.create(this);
  }

  AgentProcess process() {
    return process;
  }

  void handOver(Handler next) {
    handler = next;
  }

  /** The result; or an {@link ErrorAnswer}, or a {@link MusterException} if the agent is lost. */
  CompletableFuture<JsonNode> request(String method, ObjectNode params) {
    long id = lastId.incrementAndGet();
    Pending request = new Pending(method, new CompletableFuture<>());
    pending.put(Long.toString(id), request);
    process.send(message().put("id", id).put("method", method).set("params", params));
    String reason = lostReason;
    if (reason != null) {
      lost(reason);
    }
    return request.answer();
  }

  void tell(String method, ObjectNode params) {
    process.send(message().put("method", method).set("params", params));
  }

  /** The failure for a problem that reads on from "the agent". */
  MusterException failure(String problem) {
    return new MusterException(process.explain(problem));
  }

  @Override
  public void line(String line) {
    JsonNode message;
    try {
      message = json.read(line).orElse(MissingNode.getInstance());
    } catch (StreamConstraintsException e) {
      // It may be what a turn waits for, so it cannot be skipped.
      process.abort("sent a message that is nested too deeply or has too many values");
      return;
    }
    // The two sides number their requests apart: only the method tells a request from an answer.
    String method = Json.text(message, "method");
    if (method.isEmpty()) {
      if (!answered(message)) {
        process.noteNoise(line);
      }
    } else if (method.equals("session/update") && !message.hasNonNull("id")) {
      handler.update(message.path("params"));
    } else if (message.has("id")) {
      requested(message.path("id"), method, message.path("params"));
    }
  }

  private void requested(JsonNode id, String method, JsonNode params) {
    ObjectNode answer = message().set("id", id);
    if (method.equals("session/request_permission")) {
      handler.permission(
          new PermissionRequest(params, result -> process.send(answer.set("result", result))));
    } else {
      answer.putObject("error").put("code", METHOD_NOT_FOUND).put("message", "Method not found");
      process.send(answer);
    }
  }

  private boolean answered(JsonNode message) {
    boolean isAnswer = message.has("result") || message.has("error") || message.has("jsonrpc");
    Pending request = isAnswer ? pending.remove(Json.text(message, "id")) : null;
    if (request == null) {
      return false;
    }
    if (message.hasNonNull("error")) {
      String problem = problem(request.method(), message.path("error"));
      request
          .answer()
          .completeExceptionally(
              new ErrorAnswer(
                  process.explain(problem), PASSING.matcher(Excerpts.line(problem, 2000)).find()));
    } else {
      request.answer().complete(message.path("result"));
    }
    return true;
  }

  private static String problem(String method, JsonNode error) {
    String data = Json.show(error.path("data"));
    String said =
        (error.isObject() ? Json.text(error, "message") : Json.show(error))
            + (data.isEmpty() ? "" : " " + data);
    // Agents also use this code as a general server error.
    if (error.path("code").asInt() == AUTHENTICATION_REQUIRED
        && (!method.equals("session/prompt") || said.toLowerCase(Locale.ROOT).contains("auth"))) {
      return "requires authentication; log in with its own program, or give it a key: " + said;
    }
    return "answered " + method + " with error " + Json.text(error, "code") + ": " + said;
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
  }

  private static ObjectNode message() {
    return Json.object().put("jsonrpc", "2.0");
  }

  private record Pending(String method, CompletableFuture<JsonNode> answer) {}

  /** The agent answered a request with an error, and can take another. */
  static final class ErrorAnswer extends MusterException {
    private final boolean passing;

    ErrorAnswer(String message, boolean passing) {
      super(message);
      this.passing = passing;
    }

    boolean isPassing() {
      return passing;
    }
  }
}
