package dev.muster.core.session.domain;

import dev.muster.core.machine.internal.Immutable;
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
    AgentMemory memory,
    List<PromptQueued> queue,
    Optional<TurnState> latest,
    Optional<Usage> usage) {
  static final SessionFacts NONE =
      new SessionFacts(
          Optional.empty(), false, AgentMemory.NONE, List.of(), Optional.empty(), Optional.empty());

  Optional<TurnState> running() {
    return latest.filter(turn -> turn.end().isEmpty());
  }

  boolean isLatest(String turn) {
    return latest.filter(known -> known.id().equals(turn)).isPresent();
  }

  boolean isQueued(String turn) {
    return queue.stream().anyMatch(queued -> queued.turn().equals(turn));
  }

  SessionFacts apply(SessionEvent event) {
    return new SessionFacts(
        event instanceof SessionOpened e ? Optional.of(e) : opened,
        closed || event instanceof SessionClosed,
        memory.apply(event, running()),
        queue(event),
        event instanceof TurnStarted e
            ? Optional.of(TurnState.started(e))
            : latest.map(turn -> turn.apply(event)),
        event instanceof UsageReported e ? TurnSpending.add(usage, e.usage()) : usage);
  }

  private List<PromptQueued> queue(SessionEvent event) {
    if (event instanceof PromptQueued e) {
      return Immutable.plus(queue, e);
    }
    if (event instanceof TurnStarted e) {
      return Immutable.without(queue, queued -> queued.turn().equals(e.turn()));
    }
    return event instanceof TurnEnded e
        ? Immutable.without(queue, queued -> queued.turn().equals(e.turn()))
        : queue;
  }
}
