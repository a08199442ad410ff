package dev.muster.core.agent.spi;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.internal.Failures;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Preamble;
import dev.muster.core.turn.domain.Prompt;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A conversation with a blocking function, which has no memory but the one kept here. */
final class FunctionSession implements AgentSession {
  private final Function<String, String> model;
  private final AgentContext context;
  private final Deque<Message> history;
  private @Nullable Call running;

  FunctionSession(Function<String, String> model, AgentContext context) {
    this.model = model;
    this.context = context;
    this.history = new ArrayDeque<>(context.history());
  }

  @Override
  public CompletionStage<Ready> ready() {
    return completedFuture(new Ready(context.name(), false));
  }

  @Override
  public synchronized void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events) {
    if (prompt.parts().stream().anyMatch(Prompt.Image.class::isInstance)) {
      events.accept(
          new AgentEvent.Failed("this agent takes text only, and the prompt has an image"));
      return;
    }
    String text = Preamble.of(context.instructions(), List.copyOf(history)) + prompt.text();
    remember(Message.of(turn, Message.Role.USER, prompt.text()));
    Call call =
        new Call(turn, events, BlockingCall.start(context.executor(), () -> model.apply(text)));
    running = call;
    call.work().result().whenComplete((answer, failure) -> finish(call, answer, failure));
  }

  private synchronized void finish(
      Call call, @Nullable String answer, @Nullable Throwable failure) {
    if (!call.equals(running)) {
      return;
    }
    running = null;
    if (answer == null) {
      String reason =
          failure == null ? "the model function returned null" : Failures.describe(failure);
      call.events().accept(new AgentEvent.Failed(reason));
      return;
    }
    remember(Message.of(call.turn(), Message.Role.AGENT, answer));
    call.events().accept(new AgentEvent.Text(answer));
    call.events().accept(new AgentEvent.Ended(StopReason.FINISHED));
  }

  /** Keeps somewhat more than a preamble takes, so that it can say when messages are left out. */
  private void remember(Message message) {
    history.addLast(message);
    long size = history.stream().mapToLong(FunctionSession::weight).sum();
    while (size > 2L * Preamble.HISTORY_LIMIT) {
      size -= weight(history.removeFirst());
    }
  }

  private static long weight(Message message) {
    return Math.min(message.text().length() + 1, Preamble.HISTORY_LIMIT / 4);
  }

  @Override
  public synchronized void cancel(String turn) {
    Call call = running;
    if (call != null && call.turn().equals(turn)) {
      running = null;
      call.work().interrupt();
      call.events().accept(new AgentEvent.Ended(StopReason.CANCELLED));
    }
  }

  @Override
  public synchronized CompletionStage<Void> close() {
    if (running != null) {
      cancel(running.turn());
    }
    return CompletableFuture.allOf();
  }

  private record Call(String turn, Consumer<AgentEvent> events, BlockingCall<String> work) {}
}
