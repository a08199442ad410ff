package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent.PromptQueued;
import dev.muster.core.session.domain.SessionRefusal.Reason;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.util.List;

/** Decides which prompt starts, which waits, and what becomes of those that wait. */
final class QueueDecisions {
  private QueueDecisions() {}

  static void submit(SessionTransition t, SessionInput.Submit input, int limit) {
    PromptQueued prompt = new PromptQueued(input.turn(), input.prompt(), input.budget());
    if (t.facts().isLatest(input.turn())) {
      if (t.phase() == Phase.IDLE) {
        t.turn().result().ifPresent(result -> t.perform(new SessionEffect.Deliver(result)));
      }
    } else if (t.facts().closed() || t.activity().closing()) {
      deliver(t, input.turn(), TurnOutcome.ABORTED, "the session is closed");
    } else if (t.facts().queue().has(input.turn())) {
      release(t, Immutable.without(t.facts().queue().held(), turn -> !turn.equals(input.turn())));
    } else if (t.phase() == Phase.IDLE) {
      start(t, prompt);
    } else if (t.facts().queue().prompts().size() < limit) {
      t.record(prompt);
    } else {
      endUnstarted(
          t,
          input.turn(),
          TurnOutcome.FAILED,
          "the queue is at its limit of " + limit + " prompts");
    }
  }

  private static void start(SessionTransition t, PromptQueued next) {
    t.record(new SessionEvent.TurnStarted(next.turn(), next.prompt(), next.budget()));
    t.update(t.activity().reset(Phase.PREPARING));
    t.perform(new SessionEffect.RunBeforeHooks(next.turn(), next.prompt()));
  }

  static void startNextTurn(SessionTransition t) {
    t.update(t.activity().reset(t.activity().closing() ? Phase.SHUT_DOWN : Phase.IDLE));
    if (t.activity().closing()) {
      t.perform(new SessionEffect.Shutdown());
    } else {
      t.facts().queue().due().stream().findFirst().ifPresent(next -> start(t, next));
    }
  }

  static void hold(SessionTransition t) {
    List<String> due = t.facts().queue().due().stream().map(PromptQueued::turn).toList();
    if (!due.isEmpty()) {
      t.record(new SessionEvent.QueueHeld(due));
    }
  }

  /** Keeps the prompts for the next driver, and tells those who wait for them here. */
  static void leave(SessionTransition t, String reason) {
    hold(t);
    for (String turn : t.facts().queue().held()) {
      deliver(t, turn, TurnOutcome.INTERRUPTED, reason + "; the prompt is held in the queue");
    }
  }

  static void release(SessionTransition t, List<String> turns) {
    if (!turns.isEmpty()) {
      t.record(new SessionEvent.QueueReleased(turns));
      if (t.phase() == Phase.IDLE) {
        startNextTurn(t);
      }
    }
  }

  static void end(
      SessionTransition t, List<PromptQueued> prompts, TurnOutcome outcome, String reason) {
    prompts.forEach(queued -> endUnstarted(t, queued.turn(), outcome, reason));
  }

  static void withdraw(SessionTransition t, String request, SessionEvent.TurnEnded end) {
    edit(
        t,
        request,
        end.turn(),
        () -> endUnstarted(t, end.turn(), TurnOutcome.ABORTED, end.reason()));
  }

  static void change(SessionTransition t, String request, SessionEvent.PromptChanged change) {
    edit(t, request, change.turn(), () -> t.record(change));
  }

  static void move(SessionTransition t, String request, SessionEvent.PromptMoved move) {
    int index = Math.max(0, Math.min(move.index(), t.facts().queue().prompts().size() - 1));
    edit(t, request, move.turn(), () -> t.record(new SessionEvent.PromptMoved(move.turn(), index)));
  }

  private static void edit(SessionTransition t, String request, String turn, Runnable edit) {
    String prompt = "the prompt '" + Excerpts.line(turn, 80) + "'";
    if (t.facts().queue().has(turn)) {
      edit.run();
      t.accept(request);
    } else if (t.facts().queue().begun().contains(turn)) {
      t.refuse(request, Reason.ALREADY_BEGUN, prompt + " has already begun");
    } else {
      t.refuse(request, Reason.NOT_FOUND, prompt + " is not in the queue");
    }
  }

  private static void endUnstarted(
      SessionTransition t, String turn, TurnOutcome outcome, String reason) {
    t.record(new SessionEvent.TurnEnded(turn, outcome, reason));
    deliver(t, turn, outcome, reason);
  }

  private static void deliver(
      SessionTransition t, String turn, TurnOutcome outcome, String reason) {
    t.perform(new SessionEffect.Deliver(TurnResult.of(turn, outcome, reason, "")));
  }
}
