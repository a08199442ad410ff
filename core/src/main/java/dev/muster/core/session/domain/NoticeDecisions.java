package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.Interjections.Cancel;
import dev.muster.core.session.domain.SessionRefusal.Reason;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.Prompt;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides when the agent is told Muster's own words. They never start a turn.
 *
 * <p>An agent that cannot be steered is cancelled just after a tool call, when it has neither a
 * call nor a sentence to lose, and is prompted again. The turn stays RUNNING throughout, so its
 * watchdog, budget and text go on, and whatever ends a turn still ends it.
 */
final class NoticeDecisions {
  private static final int MAX_WAITING = 32;
  private static final int MAX_LENGTH = 20_000;
  private static final String GO_ON =
      "You were stopped only to be told this. Go on with your task from where you were, and do not"
          + " repeat what you have said or done. If the stop cut off or denied a tool call, make it"
          + " again.";

  private NoticeDecisions() {}

  static void post(SessionTransition t, String request, SessionEvent.NoticePosted wanted) {
    SessionEvent.NoticePosted notice =
        new SessionEvent.NoticePosted(wanted.key(), Excerpts.ends(wanted.text(), MAX_LENGTH));
    if (t.facts().queue().noticesBut(notice.key()).size() >= MAX_WAITING) {
      refuseAsFull(t, request);
      return;
    }
    if (!t.facts().queue().notices().contains(notice)) {
      t.record(notice);
    }
    t.accept(request);
  }

  static void withdraw(SessionTransition t, String request, SessionEvent.NoticeWithdrawn wanted) {
    if (t.facts().queue().notices().stream()
        .anyMatch(notice -> notice.key().equals(wanted.key()))) {
      t.record(wanted);
      t.accept(request);
    } else {
      t.refuse(
          request, Reason.NOT_FOUND, "no notice '" + Excerpts.line(wanted.key(), 80) + "' waits");
    }
  }

  static void interject(SessionTransition t, String request, String text) {
    List<Interjections.Notice> waiting = state(t).waiting();
    if (t.facts().running().isEmpty() || t.phase() == Phase.IDLE) {
      t.refuse(request, Reason.NO_TURN, "no turn is running");
    } else if (waiting.size() >= MAX_WAITING) {
      refuseAsFull(t, request);
    } else {
      update(
          t,
          state(t)
              .with(
                  Immutable.plus(
                      waiting,
                      new Interjections.Notice(request, Excerpts.ends(text, MAX_LENGTH)))));
      tellIfDue(t);
    }
  }

  private static void refuseAsFull(SessionTransition t, String request) {
    t.refuse(request, Reason.FULL, MAX_WAITING + " notices wait already");
  }

  /** An attempt at the turn begins, with an agent that can be steered or not. */
  static void connected(SessionTransition t, boolean steers) {
    update(t, state(t).afresh(steers));
  }

  /**
   * Adds what waits to the prompt that is about to be sent. A command would take it for arguments.
   */
  static void addToPrompt(SessionTransition t) {
    TurnState turn = t.turn();
    if (turn.prompt().command().isPresent()) {
      return;
    }
    List<Prompt.Part> parts = new ArrayList<>(turn.prompt().parts());
    for (SessionEvent.NoticePosted notice : t.facts().queue().notices()) {
      t.record(new SessionEvent.NoticeTold(turn.id(), notice.key(), notice.text()));
      parts.add(new Prompt.Notice(notice.text()));
    }
    parts.addAll(waitingParts(t));
    told(t, state(t).waiting().size());
    if (parts.size() > turn.prompt().parts().size()) {
      t.record(new SessionEvent.PromptAmended(turn.id(), new Prompt(parts)));
    }
  }

  /** Whether this event is dealt with, as the outcome of a cancel for a notice. */
  static boolean takes(SessionTransition t, AgentEvent event, TurnEndings endings) {
    Cancel cancel = state(t).cancel();
    if (cancel == Cancel.NONE) {
      return false;
    }
    if (event instanceof AgentEvent.PermissionRequested
        || event instanceof AgentEvent.QuestionAsked) {
      update(t, state(t).with(Cancel.COST_A_CALL));
      return true;
    }
    if (event instanceof AgentEvent.Ended e
        && (e.reason() == StopReason.CANCELLED
            || (e.reason() == StopReason.FINISHED && cancel == Cancel.COST_A_CALL))) {
      t.turn()
          .spending()
          .reached()
          .ifPresentOrElse(limit -> endings.exhausted(t, limit, Phase.FINISHING), () -> goOn(t));
      return true;
    }
    return false;
  }

  private static void goOn(SessionTransition t) {
    String turn = t.turn().id();
    for (String call : t.turn().tools().open().keySet()) {
      t.record(new SessionEvent.ToolEnded(turn, call, false, "stopped for a notice"));
    }
    Prompt prompt = new Prompt(waitingParts(t)).withNotice(GO_ON);
    told(t, state(t).waiting().size());
    connected(t, state(t).steers());
    t.progressed();
    t.perform(new SessionEffect.ContinueTurn(turn, prompt));
  }

  /** Follows an event that the running turn has taken in. */
  static void saw(SessionTransition t, AgentEvent event) {
    boolean busy =
        event instanceof AgentEvent.Text
            || event instanceof AgentEvent.Reasoning
            || event instanceof AgentEvent.ToolStarted
            || event instanceof AgentEvent.PermissionRequested
            || event instanceof AgentEvent.QuestionAsked;
    boolean atBoundary = event instanceof AgentEvent.ToolEnded || (state(t).atBoundary() && !busy);
    if (atBoundary != state(t).atBoundary()) {
      update(t, state(t).withBoundary(atBoundary));
    }
  }

  static void tellIfDue(SessionTransition t) {
    Interjections now = state(t);
    if (now.waiting().isEmpty()
        || now.steering() > 0
        || now.cancel() != Cancel.NONE
        || t.phase() != Phase.RUNNING
        || t.turn().tools().anyRunning()
        || t.turn().awaitsAnswer()) {
      return;
    }
    if (now.steers()) {
      update(t, now.withSteering(now.waiting().size()));
      t.perform(new SessionEffect.Steer(t.turn().id(), new Prompt(waitingParts(t))));
    } else if (now.atBoundary() && !t.turn().tools().endsOnDenial()) {
      // An agent that is giving up after a denial must not be told to go on.
      update(t, now.with(Cancel.SENT));
      t.perform(new SessionEffect.CancelAgent(t.turn().id()));
    }
  }

  static void steered(SessionTransition t, boolean taken) {
    Interjections before = state(t);
    if (before.steering() > 0) {
      told(t, taken ? before.steering() : 0);
      update(t, state(t).afresh(taken).withBoundary(before.atBoundary()));
    }
  }

  static void turnEnded(SessionTransition t) {
    state(t)
        .waiting()
        .forEach(notice -> t.refuse(notice.request(), Reason.NO_TURN, "the turn ended first"));
  }

  private static void told(SessionTransition t, int count) {
    List<Interjections.Notice> waiting = state(t).waiting();
    for (Interjections.Notice notice : waiting.subList(0, count)) {
      t.record(new SessionEvent.NoticeTold(t.turn().id(), "", notice.text()));
      t.accept(notice.request());
    }
    update(t, state(t).with(Immutable.last(waiting, waiting.size() - count)));
  }

  private static List<Prompt.Part> waitingParts(SessionTransition t) {
    return state(t).waiting().stream()
        .<Prompt.Part>map(notice -> new Prompt.Notice(notice.text()))
        .toList();
  }

  private static Interjections state(SessionTransition t) {
    return t.activity().interjections();
  }

  private static void update(SessionTransition t, Interjections next) {
    t.update(t.activity().with(next));
  }
}
