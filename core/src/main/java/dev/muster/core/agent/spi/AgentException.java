package dev.muster.core.agent.spi;

import dev.muster.core.MusterException;
import dev.muster.core.turn.domain.FailureCause;

/** Fails {@link AgentSession#ready} with a cause that the turn's result then carries. */
public final class AgentException extends MusterException {
  private final FailureCause failureCause;

  public AgentException(String message, FailureCause failureCause) {
    super(message);
    this.failureCause = failureCause;
  }

  public FailureCause failureCause() {
    return failureCause;
  }
}
