package dev.muster.core.session.domain;

import dev.muster.core.session.domain.SessionRefusal.Reason;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.turn.domain.TurnOutcome;

/** Decides what a host asks of a session, other than a turn. */
record HostCommands(boolean teamMember, TurnEndings endings, StatusDecisions status) {
  void request(SessionTransition t, String id, SessionEvent wanted) {
    if (refusedAsClosed(t, id)) {
      return;
    }
    if (wanted instanceof SessionEvent.QueueHeld) {
      QueueDecisions.hold(t);
      abort(t, "stopped on request");
      t.accept(id);
    } else if (wanted instanceof SessionEvent.QueueReleased) {
      QueueDecisions.release(t, t.facts().queue().held());
      t.accept(id);
    } else if (wanted instanceof SessionEvent.TurnEnded e) {
      QueueDecisions.withdraw(t, id, e);
    } else if (wanted instanceof SessionEvent.PromptChanged e) {
      QueueDecisions.change(t, id, e);
    } else if (wanted instanceof SessionEvent.PromptMoved e) {
      QueueDecisions.move(t, id, e);
    } else if (wanted instanceof SessionEvent.SettingChosen e) {
      status.choose(t, id, e);
    } else if (wanted instanceof SessionEvent.TitleChanged) {
      t.record(wanted);
      t.accept(id);
    } else if (wanted instanceof SessionEvent.PermissionRevoked e) {
      PermissionDecisions.revoke(t, id, e);
    } else if (wanted instanceof SessionEvent.NoticePosted e) {
      NoticeDecisions.post(t, id, e);
    } else if (wanted instanceof SessionEvent.NoticeWithdrawn e) {
      NoticeDecisions.withdraw(t, id, e);
    } else if (wanted instanceof SessionEvent.NoticeTold e) {
      NoticeDecisions.interject(t, id, e.text());
    } else {
      throw new IllegalArgumentException(
          "a session cannot be asked for " + wanted.getClass().getSimpleName());
    }
  }

  private static boolean refusedAsClosed(SessionTransition t, String id) {
    boolean closed = t.facts().closed() || t.activity().closing();
    if (closed) {
      t.refuse(id, Reason.CLOSED, "the session is closed");
    }
    return closed;
  }

  void open(SessionTransition t, SessionInput.Open input) {
    if (refusedAsClosed(t, input.id())) {
      return;
    }
    if (input.signIn().isPresent() && t.phase() != Phase.IDLE) {
      t.refuse(input.id(), Reason.BUSY, "a turn is running in the session");
    } else {
      t.perform(new SessionEffect.OpenAgent(input, connect(t)));
    }
  }

  SessionEffect.Connect connect(SessionTransition t) {
    AgentMemory memory = t.facts().memory();
    boolean worthResuming =
        memory.proven() || t.activity().origin() != SessionActivity.Origin.PROMPTED;
    return new SessionEffect.Connect(
        t.facts().running().map(TurnState::id).orElse(""),
        memory.agentSession().filter(id -> worthResuming),
        status.toRestore(t.facts()));
  }

  static void rewind(SessionTransition t, SessionInput.Rewind input) {
    String id = input.event().id();
    if (t.activity().closing()) {
      t.refuse(id, Reason.CLOSED, "the session is closing");
    } else if (t.phase() != Phase.IDLE) {
      t.refuse(id, Reason.BUSY, "a turn is running in the session");
    } else if (t.facts().running().isPresent() || !t.facts().queue().due().isEmpty()) {
      t.refuse(
          id, Reason.BUSY, "the session's host stopped in the middle of a turn; resume it first");
    } else if (!t.facts().latest().map(TurnState::id).equals(input.latestTurn())) {
      t.refuse(id, Reason.BUSY, "the session has had another turn since");
    } else {
      t.record(input.event());
      // The agent's own session still holds what was taken back.
      t.facts().latest().ifPresent(turn -> t.perform(new SessionEffect.Disconnect(turn.id())));
      t.accept(id);
    }
  }

  void abort(SessionTransition t, String reason) {
    if (t.phase() == Phase.COMPACTING) {
      TurnEndings.finish(t);
    } else {
      endings.cutShortIfRunning(t, TurnOutcome.ABORTED, reason);
    }
  }

  void close(SessionTransition t, boolean forGood) {
    String reason = forGood ? "the session was closed" : "the host shut down";
    boolean wasClosing = t.activity().closing();
    t.update(t.activity().toClose());
    // A host that shuts down has not asked for its turns to be stopped, and may give them again.
    TurnOutcome outcome = forGood ? TurnOutcome.ABORTED : TurnOutcome.INTERRUPTED;
    endings.cutShortIfRunning(t, outcome, reason);
    if (forGood || teamMember) {
      QueueDecisions.end(t, t.facts().queue().prompts(), outcome, reason);
    } else if (!wasClosing) {
      QueueDecisions.leave(t, "the host let go of the session");
    }
    if (forGood && !t.facts().closed()) {
      t.record(new SessionEvent.SessionClosed());
    }
    if (t.phase() == Phase.IDLE && !wasClosing) {
      QueueDecisions.startNextTurn(t);
    } else if (t.phase() == Phase.COMPACTING) {
      TurnEndings.finish(t);
    }
  }
}
