package dev.muster.core.session.domain;

import dev.muster.core.machine.domain.Step;
import dev.muster.core.session.domain.SessionInput.Alarm;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.text.internal.Rope;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gathers one step of the session machine. It never outlives the call that made it. */
final class SessionTransition {
  private final Instant now;
  private final List<SessionEvent> events = new ArrayList<>();
  private final List<SessionEffect> effects = new ArrayList<>();
  private SessionStateValue state;

  SessionTransition(SessionStateValue state, Instant now) {
    this.state = state;
    this.now = now;
  }

  Instant now() {
    return now;
  }

  SessionFacts facts() {
    return state.facts();
  }

  SessionActivity activity() {
    return state.activity();
  }

  Phase phase() {
    return state.phase();
  }

  /** The turn that the session is busy with. */
  TurnState turn() {
    return facts().latest().orElseThrow();
  }

  void update(SessionActivity activity) {
    state = new SessionStateValue(facts(), activity);
  }

  /** Records a fact, after any batched text that came before it. */
  void record(SessionEvent event) {
    flush();
    append(event);
  }

  void flush() {
    SessionActivity.Batch batch = activity().batch();
    if (batch.text().length() > 0) {
      String text = batch.text().toString();
      update(
          activity()
              .with(new SessionActivity.Batch(Rope.EMPTY, false, Optional.empty(), batch.timed())));
      if (batch.call().isPresent()) {
        append(new SessionEvent.ToolOutputStreamed(turn().id(), batch.call().get(), text));
      } else if (batch.reasoning()) {
        append(new SessionEvent.ReasoningStreamed(turn().id(), text));
      } else {
        append(new SessionEvent.TextStreamed(turn().id(), text));
      }
    }
  }

  private void append(SessionEvent event) {
    events.add(event);
    state = state.apply(event);
  }

  /** Tells the user, once in a turn however often it happens. */
  void notice(String notice) {
    if (!turn().notices().contains(notice)) {
      record(new SessionEvent.Noticed(turn().id(), notice));
    }
  }

  /** As {@link #notice}, when there may be no turn. */
  void noticeAnyTime(String notice) {
    if (facts().running().isPresent()) {
      notice(notice);
    } else if (!facts().details().isFull()) {
      record(new SessionEvent.Noticed("", notice));
    }
  }

  /** Tells whoever made a request that it is done. */
  void accept(String request) {
    perform(new SessionEffect.Answer(request, Optional.empty()));
  }

  void refuse(String request, SessionRefusal.Reason reason, String message) {
    perform(new SessionEffect.Answer(request, Optional.of(new SessionRefusal(reason, message))));
  }

  void perform(SessionEffect effect) {
    effects.add(effect);
  }

  void setTimer(Duration delay, Alarm alarm, String key) {
    perform(
        new SessionEffect.SetTimer(delay, new SessionInput.TimerFired(turn().id(), alarm, key)));
  }

  void progressed() {
    activity().watchdog().ifPresent(watchdog -> update(activity().with(watchdog.progressed(now))));
  }

  Step<SessionState, SessionEvent, SessionEffect> step() {
    return new Step<>(state, events, effects);
  }
}
