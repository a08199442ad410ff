package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.MusterException;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.ToolCall;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * The permission requests that wait for a client's answer, and the latest that did. Thread-safe.
 */
final class PendingPermissions {
  private static final int MOST_WAITING = 1000;

  private static final int MOST_SETTLED = 50;

  private record Waiting(ObjectNode json, CompletableFuture<Boolean> answer) {}

  private final Map<String, Waiting> waiting = new LinkedHashMap<>();
  private final Deque<JsonNode> settled = new ArrayDeque<>();
  private final List<Runnable> watchers = new CopyOnWriteArrayList<>();

  /** The session cancels the future when its time is up or its turn has ended. */
  CompletableFuture<Boolean> ask(Optional<String> run, String member, ToolCall call) {
    // Never used again, so that a late answer cannot allow some other call.
    String id = UUID.randomUUID().toString();
    ObjectNode json =
        Json.object()
            .put("id", id)
            .put("run", run.orElse(null))
            .put("member", member)
            .put("askedAt", Instant.now().toString())
            .set("call", WireJson.labelled(call));
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    synchronized (this) {
      if (waiting.size() >= MOST_WAITING) {
        throw new MusterException(MOST_WAITING + " requests are waiting already");
      }
      waiting.put(id, new Waiting(json, answer));
    }
    answer.whenComplete((allowed, withdrawn) -> settle(id));
    watchers.forEach(Runnable::run);
    return answer;
  }

  /** Of two answers, only the first counts. A later one is refused with what came before it. */
  void answer(String id, boolean allow) {
    Waiting request;
    synchronized (this) {
      request = waiting.get(id);
    }
    boolean first = request != null && request.answer().complete(allow);
    // Whoever completed it may not have got that far.
    settle(id);
    if (!first) {
      throw new Problem(
          404, "there is no waiting permission request " + Problem.quote(id) + howSettled(id));
    }
  }

  private synchronized String howSettled(String id) {
    return settled.stream()
        .filter(request -> request.path("id").asText().equals(id))
        .map(request -> "; it has already been " + request.path("how").asText())
        .findAny()
        .orElse("");
  }

  private void settle(String id) {
    synchronized (this) {
      Waiting request = waiting.remove(id);
      if (request == null) {
        return;
      }
      CompletableFuture<Boolean> answer = request.answer();
      String how =
          answer.isCompletedExceptionally() ? "withdrawn" : answer.join() ? "allowed" : "denied";
      settled.add(
          request
              .json()
              .deepCopy()
              .put("how", how)
              .put("at", Instant.now().toString())
              .without("askedAt"));
      if (settled.size() > MOST_SETTLED) {
        settled.remove();
      }
    }
    watchers.forEach(Runnable::run);
  }

  synchronized JsonNode json() {
    return WireJson.object("permissions", WireJson.array(waiting.values(), Waiting::json))
        .set("settled", Json.array().addAll(settled));
  }

  /** Tells a watcher, which must not block, of each change, and gives what stops that. */
  Runnable watch(Runnable watcher) {
    watchers.add(watcher);
    return () -> watchers.remove(watcher);
  }
}
