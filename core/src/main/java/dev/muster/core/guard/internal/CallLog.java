package dev.muster.core.guard.internal;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The calls of one turn that may have changed files: all but reads, and those that got no
 * permission and did not go ahead. Those that a person allowed are kept apart. Its times are real
 * ones, since files' times are compared with them.
 */
final class CallLog {
  /** An agent may do a thing and then say so. */
  private static final Duration BEFORE_A_CALL = Duration.ofMillis(250);

  /** The kernel dates files by a clock that lags behind ours by up to this much. */
  private static final Duration CLOCK_LAG = Duration.ofMillis(10);

  /** A call whose end follows so soon was reported only when it was over. */
  private static final Duration AT_ONCE = Duration.ofMillis(20);

  private enum Permission {
    /** It was not asked for, or the policy gave it. */
    RUNS,
    ASKED,
    ALLOWED_BY_USER,
    DENIED
  }

  /**
   * @param reported when it was first reported, if that was not to ask for permission
   */
  private record OpenCall(ToolCall call, Instant from, Instant reported, Permission permission) {}

  private final Instant turnBegan;
  private final Map<String, OpenCall> open = new LinkedHashMap<>();
  private final Map<String, String> callByRequest = new HashMap<>();
  private final List<TimedCall> ended = new ArrayList<>();

  private final List<TimedCall> allowed = new ArrayList<>();
  private Instant lastCallEnded;

  CallLog(Instant now) {
    turnBegan = now.minus(CLOCK_LAG);
    lastCallEnded = turnBegan;
  }

  void record(AgentEvent event, Instant now) {
    if (event instanceof AgentEvent.ToolStarted e) {
      OpenCall known = open.get(e.call().id());
      track(e.call(), known == null ? Permission.RUNS : known.permission(), now);
    } else if (event instanceof AgentEvent.PermissionRequested e) {
      callByRequest.put(e.requestId(), e.call().id());
      track(e.call(), Permission.ASKED, now);
    } else if (event instanceof AgentEvent.ToolEnded e) {
      OpenCall call = open.remove(e.callId());
      if (call != null && mayWrite(call, e.succeeded())) {
        boolean confirmed = e.succeeded() && call.permission() == Permission.RUNS;
        boolean late =
            confirmed
                && call.reported().plus(AT_ONCE).isAfter(now)
                && lastCallEnded.isBefore(call.from());
        ended.add(new TimedCall(call.call(), late ? lastCallEnded : call.from(), now, confirmed));
      } else if (call != null && call.permission() == Permission.ALLOWED_BY_USER) {
        allowed.add(new TimedCall(call.call(), call.from(), now, e.succeeded()));
      }
      lastCallEnded = now;
    }
  }

  void answered(String requestId, boolean goesAhead, boolean byUser, Instant now) {
    Permission given = byUser ? Permission.ALLOWED_BY_USER : Permission.RUNS;
    OpenCall asked = open.get(callByRequest.getOrDefault(requestId, ""));
    if (asked != null) {
      open.put(
          asked.call().id(),
          new OpenCall(
              asked.call(),
              now.minus(CLOCK_LAG),
              Instant.EPOCH,
              goesAhead ? given : Permission.DENIED));
    }
  }

  private void track(ToolCall call, Permission permission, Instant now) {
    OpenCall known = open.get(call.id());
    Instant from = known == null ? now.minus(BEFORE_A_CALL) : known.from();
    open.put(
        call.id(),
        new OpenCall(
            call,
            from.isBefore(turnBegan) ? turnBegan : from,
            known == null ? now : known.reported(),
            permission));
  }

  /** How many have ended. */
  int ended() {
    return ended.size();
  }

  /** Those that ended after the first so many, then those that are still running. */
  List<TimedCall> after(int count) {
    return withOpen(ended.subList(count, ended.size()), call -> mayWrite(call, false));
  }

  List<TimedCall> allowedByUser() {
    return withOpen(allowed, call -> call.permission() == Permission.ALLOWED_BY_USER);
  }

  private List<TimedCall> withOpen(List<TimedCall> over, Predicate<OpenCall> wanted) {
    return Stream.concat(
            over.stream(),
            open.values().stream()
                .filter(wanted)
                .map(call -> new TimedCall(call.call(), call.from(), Instant.MAX, false)))
        .toList();
  }

  private static boolean mayWrite(OpenCall call, boolean succeeded) {
    boolean ran =
        call.permission() == Permission.RUNS
            || (call.permission() == Permission.DENIED && succeeded);
    return ran && call.call().kind() != ToolKind.READ;
  }
}
