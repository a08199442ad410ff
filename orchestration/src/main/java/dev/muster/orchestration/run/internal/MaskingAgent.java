package dev.muster.orchestration.run.internal;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.git.internal.Secrets;
import dev.muster.core.turn.domain.Prompt;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An agent whose tools' output reaches the journal and listeners without the run's secrets. */
record MaskingAgent(Agent agent, Supplier<Secrets> secrets) implements Agent {
  @Override
  public AgentSession open(AgentContext context) {
    return new MaskingSession(agent.open(context), secrets);
  }

  @Override
  public void check() {
    agent.check();
  }

  @Override
  public CompletionStage<Void> tryOpening(AgentContext context) {
    return agent.tryOpening(context);
  }

  @Override
  public boolean outlivesHost() {
    return agent.outlivesHost();
  }

  @Override
  public void endOrphan(ProcessId process) {
    agent.endOrphan(process);
  }

  private record MaskingSession(AgentSession session, Supplier<Secrets> secrets)
      implements AgentSession {
    private Consumer<AgentEvent> masking(Consumer<AgentEvent> events) {
      return event ->
          events.accept(
              event instanceof AgentEvent.ToolEnded e
                  ? new AgentEvent.ToolEnded(
                      e.callId(), e.succeeded(), secrets.get().mask(e.output()))
                  : event);
    }

    @Override
    public CompletionStage<Ready> ready() {
      return session.ready();
    }

    @Override
    public void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events) {
      session.prompt(turn, prompt, masking(events));
    }

    @Override
    public void answer(String turn, String requestId, Optional<String> denial) {
      session.answer(turn, requestId, denial);
    }

    @Override
    public void cancel(String turn) {
      session.cancel(turn);
    }

    @Override
    public boolean reattach(String turn, Consumer<AgentEvent> events) {
      return session.reattach(turn, masking(events));
    }

    @Override
    public boolean isAlive() {
      return session.isAlive();
    }

    @Override
    public CompletionStage<Void> close() {
      return session.close();
    }
  }
}
