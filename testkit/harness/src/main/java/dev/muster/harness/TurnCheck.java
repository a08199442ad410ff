package dev.muster.harness;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.turn.domain.TurnOutcome;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that is known of one turn, from the journal and from the agent's side. */
final class TurnCheck {
  final String id;
  final String stream;
  final TextCheck text;
  final SilenceCheck silence;
  private final TrialLog log;
  private final Set<String> answers = new HashSet<>();
  private boolean started;
  private Optional<StoredEvent> end = Optional.empty();
  private boolean settled;
  private int promptsLeft = 1;

  /** The channel whose events count: the latest attempt's, until its last event. */
  private @Nullable EventChannel channel;

  private Optional<AgentEvent> lastEvent = Optional.empty();

  /** Whether its driver was lost, with whatever that had not stored. */
  private boolean cutOff;

  TurnCheck(String id, String stream, boolean teamMember, TrialLog log) {
    this.id = id;
    this.stream = stream;
    this.log = log;
    this.text = new TextCheck(id, log);
    this.silence = new SilenceCheck(id, log, teamMember);
  }

  boolean hasStarted() {
    return started;
  }

  boolean isCutOff() {
    return cutOff;
  }

  Optional<StoredEvent> end() {
    return end;
  }

  boolean wasAnswered(String requestId, boolean allow) {
    return answers.contains(requestId + allow);
  }

  void stored(StoredEvent event) {
    silence.stored(event);
    switch (event.type()) {
      case "TurnStarted" -> {
        log.require(!started && end.isEmpty(), Invariant.ENDS_ONCE, () -> id + " started again");
        started = true;
      }
      case "TextStreamed" -> {
        log.require(end.isEmpty(), Invariant.TEXT_KEPT, () -> id + " got text after its end");
        text.stored(event.field("text"));
      }
      case "PermissionAllowed" -> answers.add(event.field("requestId") + true);
      case "PermissionDenied" -> answers.add(event.field("requestId") + false);
      case "RetryScheduled" -> {
        requireLast(new AgentEvent.Failed(event.field("reason"), true), event);
        text.retried();
        lastEvent = Optional.empty();
        promptsLeft++;
      }
      case "TurnEnded" -> ended(event);
      default -> {}
    }
  }

  private void ended(StoredEvent event) {
    log.require(end.isEmpty(), Invariant.ENDS_ONCE, () -> id + " ended twice");
    end = Optional.of(event);
    String reason = event.field("reason");
    log.require(!reason.contains("internal error"), Invariant.NO_ERROR, () -> reason);
    TurnOutcome outcome = TurnOutcome.valueOf(event.field("outcome"));
    if (outcome == TurnOutcome.COMPLETED) {
      requireLast(new AgentEvent.Ended(StopReason.FINISHED), event);
    } else if (outcome == TurnOutcome.REFUSED || reason.contains("itself") || isAtLimit(reason)) {
      requireLast(last -> last instanceof AgentEvent.Ended, event);
    } else if (reason.startsWith("error ")) {
      requireLast(
          last ->
              last instanceof AgentEvent.Failed e && (reason + " ").startsWith(e.reason() + " "),
          event);
    } else if (outcome == TurnOutcome.STALLED) {
      silence.checkStalled(event.decided());
    } else if (outcome == TurnOutcome.INTERRUPTED && !reason.contains("shut down")) {
      log.require(cutOff, Invariant.OWN_OUTCOME, () -> id + " was interrupted under a live host");
    }
    if (!cutOff) {
      text.checkStoredBefore(event.decided());
    }
  }

  private static boolean isAtLimit(String reason) {
    return reason.contains("its own limit");
  }

  private void requireLast(AgentEvent expected, StoredEvent effect) {
    requireLast(expected::equals, effect);
  }

  private void requireLast(Predicate<AgentEvent> fits, StoredEvent effect) {
    log.require(
        lastEvent.filter(fits).isPresent(),
        Invariant.OWN_OUTCOME,
        () -> effect + ", but the attempt's own last event is " + lastEvent);
    text.checkStoredBefore(Long.MAX_VALUE);
  }

  void prompted(EventChannel channel, long now) {
    log.require(
        promptsLeft-- > 0 && !settled, Invariant.PROMPTED_ONCE, () -> id + " was prompted again");
    attach(channel);
    silence.prompted(now);
  }

  void reattached(EventChannel channel, long now) {
    attach(channel);
    watchFrom(now);
  }

  void watchFrom(long now) {
    silence.extendUntil(now - SimulatedLimits.TICK.toMillis());
  }

  private void attach(EventChannel channel) {
    this.channel = channel;
    lastEvent = Optional.empty();
    text.forgetUnstored();
  }

  /** A new driver has taken the turn up, and answers for it from here on. */
  void resumedByNewDriver() {
    cutOff = false;
  }

  void received(EventChannel from, AgentEvent event, long now) {
    if (from != channel || end.isPresent()) {
      return;
    }
    silence.received(event, now);
    if (event instanceof AgentEvent.Text e) {
      text.received(e.text(), now);
    } else if (EventDelivery.isLast(event)) {
      lastEvent = Optional.of(event);
      channel = null;
    }
  }

  void cutOff() {
    cutOff = true;
  }

  void hostEnded(long now) {
    cutOff();
    channel = null;
    silence.restarted(now);
    settled |= end.isPresent();
  }

  /** Somebody has been given its result. */
  void settle() {
    settled = true;
  }

  void checkAtRest(long now) {
    if (cutOff || end.isPresent()) {
      return;
    }
    log.require(lastEvent.isEmpty(), Invariant.ENDS_ONCE, () -> id + " outlasted its " + lastEvent);
    text.checkNotFarBehind(now);
    if (channel != null) {
      silence.checkNotOverdue(now);
    }
  }
}
