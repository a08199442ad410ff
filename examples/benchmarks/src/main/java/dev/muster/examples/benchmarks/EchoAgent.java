package dev.muster.examples.benchmarks;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * A scripted in-process agent that answers at once, with no thread and no memory. Asked to {@link
 * #HOLD}, it begins an answer and a tool call, and finishes them at {@link #release}.
 */
final class EchoAgent implements Agent {
  static final String HOLD = "Run the whole test suite, and tell me which tests fail and why.";

  private final Queue<Consumer<AgentEvent>> held = new ConcurrentLinkedQueue<>();

  static String prompt(int turn) {
    return "Question " + turn + ": what does the date parser do with a year of two digits?";
  }

  static String answer(String prompt) {
    return "You asked: " + prompt + " I looked at the code and at its tests, and all is well.";
  }

  static void check(String prompt, TurnResult result) {
    if (result.outcome() != TurnOutcome.COMPLETED || !result.text().equals(answer(prompt))) {
      throw new WrongAnswer("the turn for '" + prompt + "' gave " + result);
    }
  }

  void release() {
    for (Consumer<AgentEvent> turn = held.poll(); turn != null; turn = held.poll()) {
      turn.accept(new AgentEvent.ToolEnded("tests", true, "all passed"));
      turn.accept(new AgentEvent.Ended(StopReason.FINISHED));
    }
  }

  @Override
  public AgentSession open(AgentContext context) {
    return new Conversation();
  }

  private final class Conversation implements AgentSession {
    @Override
    public CompletionStage<Ready> ready() {
      return CompletableFuture.completedFuture(new Ready("echo", false));
    }

    @Override
    public void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events) {
      events.accept(new AgentEvent.Text(EchoAgent.answer(prompt.text())));
      if (prompt.text().equals(HOLD)) {
        held.add(events);
        events.accept(
            new AgentEvent.ToolStarted(ToolCall.of("tests", ToolKind.EXECUTE, "mvn test")));
      } else {
        events.accept(new AgentEvent.Ended(StopReason.FINISHED));
      }
    }

    @Override
    public void cancel(String turn) {}

    @Override
    public CompletionStage<Void> close() {
      return CompletableFuture.allOf();
    }
  }
}
