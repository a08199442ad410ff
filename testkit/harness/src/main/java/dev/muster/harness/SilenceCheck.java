package dev.muster.harness;

import dev.muster.core.agent.domain.AgentEvent;
import java.util.Set;
import java.util.TreeSet;

/** Works out a turn's tier and its silence for itself, and holds the watchdog to them. */
final class SilenceCheck {
  private static final long NEVER = Long.MAX_VALUE;

  private final String turn;
  private final TrialLog log;
  private final boolean teamMember;
  private final TreeSet<Long> progress = new TreeSet<>();
  private final Set<String> openTools = new TreeSet<>();
  private final Set<String> openRequests = new TreeSet<>();

  /** The open tools by what has arrived, stored or not. To hear of one again is no progress. */
  private final Set<String> heardOpen = new TreeSet<>();

  private boolean restarted;
  private long firstEventAt = NEVER;
  private long extendedUntil;
  private long journalDelay;

  SilenceCheck(String turn, TrialLog log, boolean teamMember) {
    this.turn = turn;
    this.log = log;
    this.teamMember = teamMember;
  }

  Set<String> openTools() {
    return openTools;
  }

  void stored(StoredEvent event) {
    switch (event.type()) {
      case "ToolStarted" -> openTools.add(event.field("id"));
      case "PermissionRequested" -> openRequests.add(event.field("requestId"));
      case "ToolEnded" -> {
        openTools.remove(event.field("callId"));
        progressed(event.decided());
      }
      case "PermissionAllowed", "PermissionDenied" -> {
        openRequests.remove(event.field("requestId"));
        progressed(event.decided());
      }
      case "RetryScheduled" -> {
        openTools.clear();
        openRequests.clear();
      }
      default -> {}
    }
  }

  void received(AgentEvent event, long now) {
    firstEventAt = Math.min(firstEventAt, now);
    if (event instanceof AgentEvent.Text
        || event instanceof AgentEvent.Reasoning
        || (event instanceof AgentEvent.ToolStarted e && heardOpen.add(e.call().id()))
        || event instanceof AgentEvent.Progress) {
      progressed(now);
    } else if (event instanceof AgentEvent.ToolEnded e) {
      heardOpen.remove(e.callId());
    }
  }

  void prompted(long now) {
    restarted = false;
    heardOpen.clear();
    progressed(now);
  }

  void restarted(long now) {
    restarted = true;
    heardOpen.clear();
    heardOpen.addAll(openTools);
    firstEventAt = NEVER;
    progressed(now);
  }

  void progressed(long time) {
    progress.add(time);
  }

  /** Something upset the watchdog's timing, so it may give a full allowance from its next look. */
  void extendUntil(long until) {
    extendedUntil = Math.max(extendedUntil, until + SimulatedLimits.TICK.toMillis());
  }

  /** The allowance runs from the decision to prompt, which a slow append keeps from the agent. */
  void journalSlowed(long now, long millis) {
    journalDelay += millis;
    extendUntil(now + millis);
  }

  void checkNotOverdue(long now) {
    long silent = now - Math.max(extendedUntil, progress.isEmpty() ? now : progress.last());
    long allowed = allowance(firstEventAt <= now);
    log.require(
        !openRequests.isEmpty() || silent <= allowed,
        Invariant.WATCHED,
        () -> turn + " still ran after " + silent + " ms of silence; it had " + allowed);
  }

  void checkStalled(long decided) {
    Long since = progress.lower(decided);
    long silent = since == null ? 0 : decided - since;
    long allowed = allowance(firstEventAt < decided);
    log.require(
        openRequests.isEmpty() && silent + journalDelay >= allowed,
        Invariant.WATCHED,
        () ->
            turn
                + " stalled after "
                + silent
                + " ms of silence; it had "
                + allowed
                + ", and the open requests "
                + openRequests);
    checkNotOverdue(decided);
  }

  private long allowance(boolean hadEventSinceRestart) {
    if (restarted && !hadEventSinceRestart) {
      return SimulatedLimits.AFTER_RESTART.toMillis();
    }
    if (!openTools.isEmpty()) {
      return SimulatedLimits.TOOL.toMillis();
    }
    return (teamMember || restarted ? SimulatedLimits.PATIENT : SimulatedLimits.IDLE).toMillis();
  }
}
