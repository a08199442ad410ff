package dev.muster.core.session.domain;

import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.session.domain.SessionEvent.AgentConnected;
import dev.muster.core.session.domain.SessionEvent.AgentDropped;
import dev.muster.core.session.domain.SessionEvent.Compacted;
import dev.muster.core.session.domain.SessionEvent.ProcessStarted;
import dev.muster.core.session.domain.SessionEvent.TurnEnded;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.TurnOutcome;
import java.util.Optional;

/**
 * What the agent's side holds of the conversation.
 *
 * @param proven whether a turn has completed in that session; until then the agent may never have
 *     taken in the history, and resuming it would lose that
 * @param size the characters of the ended turns since the latest summary
 */
record AgentMemory(
    Optional<String> agentSession, boolean proven, Optional<ProcessId> process, long size) {
  static final AgentMemory NONE = new AgentMemory(Optional.empty(), false, Optional.empty(), 0);

  AgentMemory apply(SessionEvent event, Optional<TurnState> running) {
    if (event instanceof AgentConnected e) {
      return new AgentMemory(Optional.of(e.agentSession()), proven && e.resumed(), process, size);
    }
    if (event instanceof ProcessStarted e) {
      return new AgentMemory(agentSession, proven, Optional.of(e.process()), size);
    }
    if (event instanceof AgentDropped || event instanceof Compacted) {
      return new AgentMemory(
          Optional.empty(), false, process, event instanceof Compacted ? 0 : size);
    }
    if (event instanceof SessionEvent.Rewound e) {
      return new AgentMemory(Optional.empty(), false, process, e.size());
    }
    if (event instanceof SessionEvent.Inherited e) {
      boolean isSummary = e.message().role() == Message.Role.SUMMARY;
      return new AgentMemory(
          agentSession, proven, process, isSummary ? 0 : size + e.message().text().length());
    }
    if (event instanceof TurnEnded e
        && running.filter(turn -> turn.id().equals(e.turn())).isPresent()) {
      long grown = size + running.get().prompt().text().length() + running.get().answer().size();
      // A command goes to the agent without the history.
      boolean proves =
          e.outcome() == TurnOutcome.COMPLETED && running.get().prompt().command().isEmpty();
      return new AgentMemory(agentSession, proven || proves, process, grown);
    }
    return this;
  }
}
