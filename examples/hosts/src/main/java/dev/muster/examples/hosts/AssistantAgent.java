package dev.muster.examples.hosts;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Preamble;
import dev.muster.core.turn.domain.Prompt;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A host's own {@link Agent}, over an in-house service that streams text and has no memory. */
final class AssistantAgent implements Agent {
  private final Assistant assistant;

  /** The host's service. It does not block, and cancelling its future stops it. */
  interface Assistant {
    CompletableFuture<Void> ask(String prompt, Consumer<String> pieces);
  }

  AssistantAgent(Assistant assistant) {
    this.assistant = assistant;
  }

  @Override
  public AgentSession open(AgentContext context) {
    return new Chat(context);
  }

  private record Turn(String id, Consumer<AgentEvent> events, StringBuilder text) {}

  /**
   * Muster calls it on the scheduler. The service's callbacks go there too, so it needs no lock.
   */
  private final class Chat implements AgentSession {
    private final AgentContext context;
    private final List<Message> history;
    private CompletableFuture<Void> call = CompletableFuture.allOf();
    private @Nullable Turn running;

    Chat(AgentContext context) {
      this.context = context;
      this.history = new ArrayList<>(context.history());
    }

    @Override
    public CompletionStage<Ready> ready() {
      return completedFuture(new Ready(context.name(), false));
    }

    @Override
    public void prompt(String id, Prompt prompt, Consumer<AgentEvent> events) {
      String text = Preamble.of(context.instructions(), history) + prompt.text();
      history.add(Message.of(id, Message.Role.USER, prompt.text()));
      Turn turn = new Turn(id, events, new StringBuilder());
      running = turn;
      call = assistant.ask(text, piece -> context.scheduler().execute(() -> say(turn, piece)));
      call.whenCompleteAsync(
          (done, failure) ->
              end(
                  turn,
                  failure == null
                      ? new AgentEvent.Ended(StopReason.FINISHED)
                      : new AgentEvent.Failed(failure.toString())),
          context.scheduler());
    }

    @Override
    public void cancel(String id) {
      if (running != null && running.id().equals(id)) {
        end(running, new AgentEvent.Ended(StopReason.CANCELLED));
        call.cancel(true);
      }
    }

    @Override
    public CompletionStage<Void> close() {
      if (running != null) {
        cancel(running.id());
      }
      return CompletableFuture.allOf();
    }

    private void say(Turn turn, String piece) {
      if (turn.equals(running)) {
        turn.text().append(piece);
        turn.events().accept(new AgentEvent.Text(piece));
      }
    }

    private void end(Turn turn, AgentEvent last) {
      if (turn.equals(running)) {
        running = null;
        history.add(Message.of(turn.id(), Message.Role.AGENT, turn.text().toString()));
        turn.events().accept(last);
      }
    }
  }
}
