package dev.muster.langchain4j.chat.internal;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.request.DefaultChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.turn.domain.Usage;
import dev.muster.langchain4j.tools.internal.Toolbox;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks the model and runs its tools, by turns, until it is done. Runs on the scheduler. */
final class ModelTurn {
  private static final AgentEvent FINISHED = new AgentEvent.Ended(StopReason.FINISHED);
  private static final AgentEvent CANCELLED = new AgentEvent.Ended(StopReason.CANCELLED);
  private static final int MAX_SHORTENINGS = 8;

  private final String id;
  private final ModelAgentSettings settings;
  private final AgentContext context;
  private final Toolbox toolbox;
  private final Conversation conversation;
  private final RequestSettings requestSettings;
  private final Consumer<AgentEvent> events;
  private final ToolRunner tools;
  private final Deque<Untold> untold = new ArrayDeque<>();
  private @Nullable Attempt attempt;
  private Runnable stopWaiting = () -> {};
  private int answers;
  private int shortenings;
  private boolean cancelled;
  private boolean over;

  ModelTurn(
      String id,
      ModelAgentSettings settings,
      AgentContext context,
      Toolbox toolbox,
      Conversation conversation,
      RequestSettings requestSettings,
      Consumer<AgentEvent> events) {
    this.id = id;
    this.settings = settings;
    this.context = context;
    this.toolbox = toolbox;
    this.conversation = conversation;
    this.requestSettings = requestSettings;
    this.events = events;
    this.tools = new ToolRunner(context, toolbox, conversation, events, this::afterTools);
  }

  String id() {
    return id;
  }

  void start() {
    ask(0);
  }

  void answer(String requestId, Optional<String> denial) {
    tools.answer(requestId, denial);
  }

  /** The message goes with the next request, which is made for it if the model is done by then. */
  CompletionStage<Boolean> steer(String words) {
    if (over || cancelled) {
      return CompletableFuture.completedFuture(false);
    }
    Untold message = new Untold(words, new CompletableFuture<>());
    untold.add(message);
    return message.told();
  }

  /** A running tool may still be changing files, so the turn ends only once that has returned. */
  void cancel() {
    cancelled = true;
    if (!tools.stop()) {
      end(CANCELLED);
    }
  }

  /** Ends the turn now. The result completes when no tool is running. */
  CompletionStage<Void> abandon() {
    CompletionStage<Void> stopped = tools.abandon();
    end(CANCELLED);
    return stopped;
  }

  private void afterTools() {
    if (cancelled) {
      end(CANCELLED);
    } else {
      ask(0);
    }
  }

  private void ask(int retries) {
    if (over) {
      return;
    }
    while (!untold.isEmpty()) {
      Untold message = untold.remove();
      conversation.tell(message.words());
      message.told().complete(true);
    }
    DefaultChatRequestParameters.Builder<?> own = ChatRequestParameters.builder();
    requestSettings.model().ifPresent(own::modelName);
    if (!toolbox.specifications().isEmpty()) {
      own.toolSpecifications(toolbox.specifications());
    }
    ChatRequest request =
        ChatRequest.builder()
            .messages(conversation.messages())
            .parameters(requestSettings.with(own.build()))
            .build();
    attempt = new Attempt(retries);
    stopWaiting = settings.model().send(request, context.executor(), attempt);
  }

  private void take(Attempt answered, ChatResponse response, ResponseOutcome outcome) {
    // The stream is left to end by itself, so that its connection can be used again.
    stopWaiting = () -> {};
    shortenings = 0;
    AiMessage message = response.aiMessage();
    if (!answered.reasoned && message.thinking() != null && !message.thinking().isEmpty()) {
      answered.pass(new AgentEvent.Reasoning(message.thinking()));
    }
    if (answered.text.isEmpty() && message.text() != null && !message.text().isEmpty()) {
      answered.pass(new AgentEvent.Text(message.text()));
    }
    ProviderDetails.usage(response).ifPresent(this::used);
    AgentEvent ending = outcome.ending().orElse(null);
    if (FINISHED.equals(ending) && answers == 0 && answered.text.toString().isBlank()) {
      end(new AgentEvent.Failed("the model's answer is empty"));
    } else if (FINISHED.equals(ending)) {
      conversation.answer(message);
      if (untold.isEmpty() || ++answers >= settings.maxRequests()) {
        end(FINISHED);
      } else {
        events.accept(new AgentEvent.Text("\n\n"));
        ask(0);
      }
    } else if (ending != null) {
      retryOrEnd(answered, ending);
    } else if (++answers >= settings.maxRequests()) {
      end(new AgentEvent.Ended(StopReason.LIMIT));
    } else {
      attempt = null;
      conversation.answer(toolbox.sendable(message));
      tools.run(message.toolExecutionRequests());
    }
  }

  private void used(Usage usage) {
    events.accept(new AgentEvent.Used(usage));
    settings
        .contextWindow()
        .ifPresent(size -> context.report(new AgentEvent.ContextUse(usage.tokens(), size)));
  }

  /** A request that asked too much of the model is made smaller, and never sent as it was. */
  private void onError(Attempt failed, Throwable error) {
    boolean smaller =
        failed.text.isEmpty()
            && (ModelErrors.isTooLong(error)
                ? shortenings++ < MAX_SHORTENINGS && conversation.shorten()
                : ModelErrors.refusesOutputLimit(error) && requestSettings.lowerOutputLimit());
    if (smaller) {
      stopWaiting.run();
      ask(failed.retries);
    } else {
      retryOrEnd(failed, ModelErrors.ending(error));
    }
  }

  /**
   * The session tries a turn again from its start, and so never after an edit. One request can be
   * repeated safely at any point, as long as none of its answer has been passed on.
   */
  private void retryOrEnd(Attempt failed, AgentEvent ending) {
    if (!(ending instanceof AgentEvent.Failed failure && failure.passing())
        || answers == 0
        || !failed.text.isEmpty()
        || settings.retries() == 0) {
      end(ending);
    } else if (failed.retries >= settings.retries()) {
      end(new AgentEvent.Failed(failure.reason() + " (tried " + (failed.retries + 1) + " times)"));
    } else {
      attempt = null;
      stopWaiting.run();
      Duration wait = settings.firstWait().multipliedBy(1L << failed.retries);
      stopWaiting = context.scheduler().schedule(wait, () -> ask(failed.retries + 1))::cancel;
    }
  }

  private void end(AgentEvent last) {
    if (over) {
      return;
    }
    over = true;
    if (!FINISHED.equals(last)) {
      conversation.cutOff(attempt == null ? "" : attempt.text.toString());
    }
    attempt = null;
    stopWaiting.run();
    untold.forEach(message -> message.told().complete(false));
    events.accept(last);
  }

  private record Untold(String words, CompletableFuture<Boolean> told) {}

  /** One request. Whatever it reports once it is no longer the turn's current one is dropped. */
  private final class Attempt implements ModelClient.Listener {
    private final StringBuilder text = new StringBuilder();
    private final int retries;
    private boolean reasoned;

    Attempt(int retries) {
      this.retries = retries;
    }

    @Override
    public void streamed(AgentEvent event) {
      ifCurrent(() -> pass(event));
    }

    @Override
    public void answered(ChatResponse response, ResponseOutcome outcome) {
      ifCurrent(() -> take(this, response, outcome));
    }

    @Override
    public void failed(Throwable error) {
      ifCurrent(() -> onError(this, error));
    }

    private void pass(AgentEvent event) {
      if (event instanceof AgentEvent.Text piece) {
        text.append(piece.text());
      }
      reasoned |= event instanceof AgentEvent.Reasoning;
      events.accept(event);
    }

    private void ifCurrent(Runnable step) {
      context
          .scheduler()
          .execute(
              () -> {
                if (equals(attempt)) {
                  step.run();
                }
              });
    }
  }
}
