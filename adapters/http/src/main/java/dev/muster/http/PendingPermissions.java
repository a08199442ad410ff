package dev.muster.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.MusterException;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.ToolCall;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The permission requests that wait for a client's answer. Thread-safe. */
final class PendingPermissions {
  private static final int MOST_WAITING = 1000;

  private record Waiting(JsonNode json, CompletableFuture<Boolean> answer) {}

  private final Map<String, Waiting> waiting = new LinkedHashMap<>();
  private final List<Runnable> watchers = new CopyOnWriteArrayList<>();

  /** The session cancels the future when its time is up or its turn has ended. */
  CompletableFuture<Boolean> ask(Optional<String> run, String member, ToolCall call) {
    // Never used again, so that a late answer cannot allow some other call.
    String id = UUID.randomUUID().toString();
    JsonNode json =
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
    answer.whenComplete((allowed, withdrawn) -> take(id));
    watchers.forEach(Runnable::run);
    return answer;
  }

  /** Whether the request was still waiting. Of two answers, only the first counts. */
  boolean answer(String id, boolean allow) {
    Waiting request = take(id);
    return request != null && request.answer().complete(allow);
  }

  private @Nullable Waiting take(String id) {
    Waiting request;
    synchronized (this) {
      request = waiting.remove(id);
    }
    if (request != null) {
      watchers.forEach(Runnable::run);
    }
    return request;
  }

  synchronized JsonNode json() {
    return WireJson.object("permissions", WireJson.array(waiting.values(), Waiting::json));
  }

  /** Tells a watcher, which must not block, of each change, and gives what stops that. */
  Runnable watch(Runnable watcher) {
    watchers.add(watcher);
    return () -> watchers.remove(watcher);
  }
}
