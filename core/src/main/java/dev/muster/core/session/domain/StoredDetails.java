package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.turn.domain.ToolCall;
import java.util.Map;

/**
 * How much has been stored, since the latest turn began, of what is only there to be shown: diffs,
 * live output and the agent's status. Past its limit more is left out, and the turn goes on.
 *
 * @param printed the characters of live output of each open call
 */
record StoredDetails(long size, Map<String, Integer> printed) {
  static final StoredDetails NONE = new StoredDetails(0, Map.of());
  private static final int LIMIT = 16_000_000;

  /** Makes the limit one on events too, however small they are. */
  private static final int EVENT_SIZE = 200;

  boolean isFull() {
    return size >= LIMIT;
  }

  StoredDetails apply(SessionEvent event) {
    if (event instanceof SessionEvent.TurnStarted) {
      return NONE;
    } else if (event instanceof SessionEvent.ToolOutputStreamed e) {
      int soFar = printed.getOrDefault(e.callId(), 0) + e.text().length();
      return new StoredDetails(
          size + EVENT_SIZE + e.text().length(), Immutable.with(printed, e.callId(), soFar));
    } else if (event instanceof SessionEvent.ToolEnded e && printed.containsKey(e.callId())) {
      return new StoredDetails(size, Immutable.without(printed, e.callId()));
    }
    long more = size(event);
    return more == 0 ? this : new StoredDetails(size + more, printed);
  }

  private static long size(SessionEvent event) {
    if (event instanceof SessionEvent.ToolStarted e) {
      return size(e.call());
    } else if (event instanceof SessionEvent.ToolUpdated e) {
      return size(e.call());
    } else if (event instanceof SessionEvent.PermissionRequested e) {
      return size(e.call());
    }
    boolean counts =
        event instanceof SessionEvent.SettingsChanged
            || event instanceof SessionEvent.CommandsChanged
            || event instanceof SessionEvent.PlanChanged
            || event instanceof SessionEvent.ContextMeasured
            || event instanceof SessionEvent.TitleChanged
            || event instanceof SessionEvent.Noticed;
    return counts ? EVENT_SIZE + event.toString().length() : 0;
  }

  private static long size(ToolCall call) {
    return call.diffs().stream()
            .mapToLong(
                diff ->
                    diff.path().length()
                        + diff.before().orElse("").length()
                        + diff.after().length())
            .sum()
        + call.locations().stream().mapToLong(location -> location.path().length()).sum();
  }
}
