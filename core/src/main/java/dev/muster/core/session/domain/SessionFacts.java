package dev.muster.core.session.domain;

import dev.muster.core.session.domain.SessionEvent.SessionClosed;
import dev.muster.core.session.domain.SessionEvent.SessionOpened;
import dev.muster.core.session.domain.SessionEvent.TurnStarted;
import dev.muster.core.session.domain.SessionEvent.UsageReported;
import dev.muster.core.turn.domain.Usage;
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
    PromptQueue queue,
    Optional<TurnState> latest,
    Optional<Usage> usage,
    AgentStatus status,
    UserChoices choices,
    StoredDetails details) {
  static final SessionFacts NONE =
      new SessionFacts(
          Optional.empty(),
          false,
          AgentMemory.NONE,
          PromptQueue.NONE,
          Optional.empty(),
          Optional.empty(),
          AgentStatus.NONE,
          UserChoices.NONE,
          StoredDetails.NONE);

  Optional<TurnState> running() {
    return latest.filter(turn -> turn.end().isEmpty());
  }

  boolean isLatest(String turn) {
    return latest.filter(known -> known.id().equals(turn)).isPresent();
  }

  SessionFacts apply(SessionEvent event) {
    return new SessionFacts(
        event instanceof SessionOpened e ? Optional.of(e) : opened,
        closed || event instanceof SessionClosed,
        memory.apply(event, running()),
        queue.apply(event),
        event instanceof TurnStarted e
            ? Optional.of(TurnState.started(e))
            : latest.map(turn -> turn.apply(event)),
        event instanceof UsageReported e ? TurnSpending.add(usage, e.usage()) : usage,
        status.apply(event),
        choices.apply(event),
        details.apply(event));
  }
}
