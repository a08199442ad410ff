package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.domain.SessionEvent.AgentConnected;
import dev.muster.core.session.domain.SessionEvent.AgentDropped;
import dev.muster.core.session.domain.SessionEvent.PromptQueued;
import dev.muster.core.session.domain.SessionEvent.SessionClosed;
import dev.muster.core.session.domain.SessionEvent.SessionOpened;
import dev.muster.core.session.domain.SessionEvent.TurnEnded;
import dev.muster.core.session.domain.SessionEvent.TurnStarted;
import dev.muster.core.session.domain.SessionEvent.UsageReported;
import dev.muster.core.turn.domain.Usage;
import java.util.List;
import java.util.Optional;

/**
 * The part of a session's state that is a fold over its events.
 *
 * @param latest the turn that started last, ended or not
 */
record SessionFacts(
    Optional<SessionOpened> opened,
    boolean closed,
    Optional<String> agentSession,
    List<PromptQueued> queue,
    Optional<Turn> latest,
    Optional<Usage> usage) {
  static final SessionFacts NONE =
      new SessionFacts(
          Optional.empty(), false, Optional.empty(), List.of(), Optional.empty(), Optional.empty());

  Optional<Turn> running() {
    return latest.filter(turn -> turn.end().isEmpty());
  }

  boolean knows(String turn) {
    return latest.filter(known -> known.id().equals(turn)).isPresent()
        || queue.stream().anyMatch(queued -> queued.turn().equals(turn));
  }

  SessionFacts apply(SessionEvent event) {
    if (event instanceof SessionOpened e) {
      return new SessionFacts(Optional.of(e), closed, agentSession, queue, latest, usage);
    }
    if (event instanceof SessionClosed) {
      return new SessionFacts(opened, true, agentSession, queue, latest, usage);
    }
    if (event instanceof AgentConnected e) {
      return new SessionFacts(opened, closed, Optional.of(e.agentSession()), queue, latest, usage);
    }
    if (event instanceof AgentDropped) {
      return new SessionFacts(opened, closed, Optional.empty(), queue, latest, usage);
    }
    if (event instanceof PromptQueued e) {
      return turns(Immutable.plus(queue, e), latest);
    }
    if (event instanceof TurnStarted e) {
      return turns(queueWithout(e.turn()), Optional.of(Turn.started(e)));
    }
    Optional<Turn> next = latest.map(turn -> turn.apply(event));
    if (event instanceof UsageReported e) {
      return new SessionFacts(
          opened, closed, agentSession, queue, next, Turn.add(usage, e.usage()));
    }
    return turns(event instanceof TurnEnded e ? queueWithout(e.turn()) : queue, next);
  }

  private List<PromptQueued> queueWithout(String turn) {
    return Immutable.without(queue, queued -> queued.turn().equals(turn));
  }

  private SessionFacts turns(List<PromptQueued> queue, Optional<Turn> latest) {
    return new SessionFacts(opened, closed, agentSession, queue, latest, usage);
  }
}
