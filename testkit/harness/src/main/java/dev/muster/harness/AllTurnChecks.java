package dev.muster.harness;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Follows every turn of a trial, in any session, and passes each what concerns it. */
final class AllTurnChecks {
  private final SimulatedTime time;
  private final TrialLog log;
  private final Map<String, TurnCheck> turns = new LinkedHashMap<>();
  private final Set<TurnCheck> unfinished = new LinkedHashSet<>();
  private final Set<String> teamStreams = new HashSet<>();

  AllTurnChecks(SimulatedTime time, TrialLog log) {
    this.time = time;
    this.log = log;
  }

  Optional<TurnCheck> find(String turn) {
    return Optional.ofNullable(turns.get(turn));
  }

  Collection<TurnCheck> all() {
    return turns.values();
  }

  boolean haveAllEnded() {
    return unfinished.isEmpty();
  }

  void stored(StoredEvent event) {
    if (!event.stream().startsWith("session/")) {
      return;
    }
    if (event.is(SessionEvent.SessionOpened.class) && !event.field("team").equals("null")) {
      teamStreams.add(event.stream());
    }
    String id = event.field("turn");
    if (id.isEmpty()) {
      return;
    }
    TurnCheck turn =
        turns.computeIfAbsent(
            id,
            key -> new TurnCheck(id, event.stream(), teamStreams.contains(event.stream()), log));
    turn.stored(event);
    if (event.is(SessionEvent.TurnStarted.class)) {
      // A turn that only waited in the queue lost nothing with an earlier driver.
      turn.resumedByNewDriver();
    }
    if (turn.end().isPresent()) {
      unfinished.remove(turn);
    } else {
      unfinished.add(turn);
    }
  }

  void prompted(EventChannel channel) {
    started(channel.turn, "was prompted").ifPresent(turn -> turn.prompted(channel, time.millis()));
  }

  void reattached(EventChannel channel) {
    started(channel.turn, "was reattached to")
        .ifPresent(
            turn -> {
              turn.resumedByNewDriver();
              turn.reattached(channel, time.millis());
            });
  }

  /** A turn that an earlier host left is watched from when this one takes it up, not before. */
  void agentOpening() {
    unfinished.stream().filter(TurnCheck::isCutOff).forEach(turn -> turn.watchFrom(time.millis()));
  }

  void beforeHook(String turn) {
    started(turn, "had its hook run");
  }

  private Optional<TurnCheck> started(String id, String effect) {
    Optional<TurnCheck> turn = find(id).filter(TurnCheck::hasStarted);
    log.require(
        turn.isPresent(),
        Invariant.DURABLE_FIRST,
        () -> id + " " + effect + " before its start was stored");
    return turn;
  }

  void received(EventChannel channel, AgentEvent event) {
    if (channel.host.isAlive()) {
      find(channel.turn).ifPresent(turn -> turn.received(channel, event, time.millis()));
    }
  }

  void answered(String id, String requestId, boolean allow) {
    log.require(
        find(id).filter(turn -> turn.wasAnswered(requestId, allow)).isPresent(),
        Invariant.DURABLE_FIRST,
        () -> "the answer to " + requestId + " was given before it was stored");
  }

  void cancelled(String id) {
    log.require(
        find(id).flatMap(TurnCheck::end).isPresent(),
        Invariant.DURABLE_FIRST,
        () -> id + " was cancelled before its end was stored");
  }

  /**
   * @param journalFailed whether the host has cause to report a failure that it could not store
   */
  void checkResult(TurnResult result, boolean journalFailed) {
    checkResult(result.turn(), result.outcome(), result.reason(), result.text(), journalFailed);
  }

  void checkResult(
      String id, TurnOutcome outcome, String reason, String text, boolean journalFailed) {
    log.require(!reason.contains("internal error"), Invariant.NO_ERROR, () -> reason);
    if (journalFailed && outcome == TurnOutcome.FAILED && reason.contains("the journal")) {
      return;
    }
    TurnCheck turn = turns.get(id);
    if (turn == null || turn.end().isEmpty()) {
      log.violated(
          Invariant.DURABLE_FIRST, id + " was reported as " + outcome + " before that was stored");
      return;
    }
    turn.settle();
    log.require(
        turn.end().get().field("outcome").equals(outcome.name())
            && turn.text.ofLastAttempt().equals(text),
        Invariant.ACKNOWLEDGED_KEPT,
        () -> id + " was reported as " + outcome + " with '" + text + "'; the journal differs");
  }

  void cutOff(String stream) {
    unfinished.stream().filter(turn -> turn.stream.equals(stream)).forEach(TurnCheck::cutOff);
  }

  void hostEnded() {
    turns.values().forEach(turn -> turn.hostEnded(time.millis()));
  }

  /** Opening a session again restarts the turn that its last driver left, under one host too. */
  void reopening() {
    unfinished.stream()
        .filter(TurnCheck::isCutOff)
        .forEach(turn -> turn.silence.restarted(time.millis()));
  }

  void journalSlowed(Duration delay) {
    for (TurnCheck turn : unfinished) {
      turn.silence.journalSlowed(time.millis(), delay.toMillis());
      turn.text.journalSlowed(time.millis() + delay.toMillis());
    }
  }

  void clockJumped() {
    unfinished.forEach(turn -> turn.silence.extendUntil(time.millis()));
  }

  void woke() {
    unfinished.forEach(turn -> turn.silence.progressed(time.millis()));
  }

  void checkAtRest() {
    unfinished.forEach(turn -> turn.checkAtRest(time.millis()));
  }

  void checkAllEnded() {
    unfinished.forEach(turn -> log.violated(Invariant.ENDS_ONCE, turn.id + " never ended"));
  }
}
