package dev.muster.core.session.internal;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tool calls of a session's latest turn, for its hooks. Thread-safe. */
final class ReportedCalls {
  private static final int MAX_CALLS = 10_000;

  private final Map<String, ToolCall> open = new LinkedHashMap<>();
  private final List<ToolCall> ended = new ArrayList<>();
  private final Map<String, String> callByRequest = new HashMap<>();
  private final Set<String> denied = new HashSet<>();
  private boolean overflowed;
  private String turn = "";

  synchronized void begin(String next) {
    turn = next;
    open.clear();
    ended.clear();
    callByRequest.clear();
    denied.clear();
    overflowed = false;
  }

  /** Gives the call that the event ends, if that went ahead. */
  synchronized Optional<ToolCall> record(String in, AgentEvent event) {
    if (!in.equals(turn)) {
      return Optional.empty();
    }
    if (event instanceof AgentEvent.ToolStarted e) {
      add(e.call());
    } else if (event instanceof AgentEvent.PermissionRequested e && add(e.call())) {
      callByRequest.put(e.requestId(), e.call().id());
    } else if (event instanceof AgentEvent.ToolEnded e) {
      ToolCall call = open.remove(e.callId());
      boolean stopped = denied.remove(e.callId()) && !e.succeeded();
      if (call != null && !stopped) {
        ended.add(call);
        return Optional.of(call);
      }
    }
    return Optional.empty();
  }

  synchronized void answered(String requestId, boolean allowed) {
    String call = callByRequest.remove(requestId);
    if (call != null && allowed) {
      denied.remove(call);
    } else if (call != null) {
      denied.add(call);
    }
  }

  /** An update need not repeat the paths. */
  private boolean add(ToolCall call) {
    ToolCall known = open.get(call.id());
    if (known == null && open.size() + ended.size() >= MAX_CALLS) {
      overflowed = true;
      return false;
    }
    Stream<String> earlier = known == null ? Stream.empty() : known.paths().stream();
    List<String> paths = Stream.concat(earlier, call.paths().stream()).distinct().toList();
    open.put(
        call.id(),
        ToolCall.of(call.id(), call.kind(), Excerpts.line(call.title(), 200)).withPaths(paths));
    return true;
  }

  synchronized List<ToolCall> all() {
    List<ToolCall> all = new ArrayList<>(ended);
    open.values().stream().filter(call -> !denied.contains(call.id())).forEach(all::add);
    if (overflowed) {
      all.add(ToolCall.of("more", ToolKind.OTHER, "more calls"));
    }
    return List.copyOf(all);
  }
}
