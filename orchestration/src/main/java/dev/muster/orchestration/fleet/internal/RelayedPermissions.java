package dev.muster.orchestration.fleet.internal;

import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.orchestration.run.domain.RunEvent;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * A run's open permission requests, as its members' events show them. The machine where they are
 * asked and the one where they are answered each keep one, and so agree on their names.
 * Thread-safe.
 */
final class RelayedPermissions implements PermissionHandler {
  /**
   * @param answer cancelled when the request is no longer open
   */
  record Request(String member, String turn, ToolCall call, CompletableFuture<Boolean> answer) {}

  private final Map<String, Request> open = new LinkedHashMap<>();
  private final Set<String> taken = new HashSet<>();

  synchronized void see(RunEvent.MemberActivity activity) {
    SessionEvent event = activity.event();
    if (event instanceof SessionEvent.PermissionRequested e) {
      open.put(
          name(e.turn(), e.requestId()),
          new Request(activity.member(), e.turn(), e.call(), new CompletableFuture<>()));
    } else if (event instanceof SessionEvent.PermissionAllowed e) {
      forget(name(e.turn(), e.requestId()));
    } else if (event instanceof SessionEvent.PermissionDenied e) {
      forget(name(e.turn(), e.requestId()));
    } else if (event instanceof SessionEvent.TurnEnded e) {
      Map.copyOf(open)
          .forEach(
              (name, request) -> {
                if (request.turn().equals(e.turn())) {
                  forget(name);
                }
              });
    }
  }

  /** Those that nobody has been handed yet, by name. */
  synchronized Map<String, Request> takeNew() {
    Map<String, Request> fresh = new LinkedHashMap<>(open);
    fresh.keySet().removeAll(taken);
    taken.addAll(fresh.keySet());
    return fresh;
  }

  /** A session stores a request before it asks, so it is known here by then. */
  @Override
  public synchronized CompletionStage<Boolean> ask(String session, ToolCall call) {
    for (Map.Entry<String, Request> entry : open.entrySet()) {
      Request request = entry.getValue();
      if (request.member().equals(session)
          && request.call().equals(call)
          && taken.add(entry.getKey())) {
        return request.answer();
      }
    }
    return CompletableFuture.completedFuture(false);
  }

  synchronized void answer(String name, boolean allowed) {
    Request request = open.get(name);
    if (request != null) {
      request.answer().complete(allowed);
    }
  }

  synchronized void forgetAll() {
    Set.copyOf(open.keySet()).forEach(this::forget);
  }

  private void forget(String name) {
    Request request = open.remove(name);
    taken.remove(name);
    if (request != null) {
      request.answer().cancel(false);
    }
  }

  private static String name(String turn, String request) {
    return turn + "/" + request;
  }
}
