package dev.muster.langchain4j.chat.internal;

import dev.langchain4j.exception.AsyncNotSupportedException;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatModelStreamingEvent;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.chat.response.CompleteResponse;
import dev.langchain4j.model.chat.response.PartialResponse;
import dev.langchain4j.model.chat.response.PartialResponseContext;
import dev.langchain4j.model.chat.response.PartialThinking;
import dev.langchain4j.model.chat.response.PartialThinkingContext;
import dev.langchain4j.model.chat.response.PartialToolCall;
import dev.langchain4j.model.chat.response.PartialToolCallContext;
import dev.langchain4j.model.chat.response.StreamingChatResponseHandler;
import dev.langchain4j.model.chat.response.StreamingHandle;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.engine.internal.BlockingCall;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Streams through the model's publisher, whose subscription ends the HTTP exchange at any moment. A
 * model that has none is given a handler, which gets the means to cancel only with the first piece
 * of the answer.
 */
public final class StreamingModel implements ModelClient {
  private final StreamingChatModel model;
  private volatile boolean hasNoPublisher;

  public StreamingModel(StreamingChatModel model) {
    this.model = model;
  }

  @Override
  public ChatRequestParameters defaults() {
    return model.defaultRequestParameters();
  }

  @Override
  public Runnable send(ChatRequest request, Executor executor, Listener listener) {
    Exchange exchange = new Exchange(request, executor, listener);
    if (hasNoPublisher) {
      exchange.useHandler();
    } else {
      exchange.begin(() -> model.chat(request).subscribe(exchange));
    }
    return () -> exchange.ended.complete(null);
  }

  private final class Exchange
      implements Flow.Subscriber<ChatModelStreamingEvent>, StreamingChatResponseHandler {
    /** What is attached to this once it is complete runs at once, and what that throws is lost. */
    private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

    private final AtomicBoolean handlerInUse = new AtomicBoolean();
    private final AtomicBoolean hasHandle = new AtomicBoolean();
    private final ChatRequest request;
    private final Executor executor;
    private final Listener listener;

    Exchange(ChatRequest request, Executor executor, Listener listener) {
      this.request = request;
      this.executor = executor;
      this.listener = listener;
    }

    /** Some clients block in the call that starts a stream. */
    void begin(Runnable call) {
      BlockingCall<Object> starting = BlockingCall.start(executor, Executors.callable(call));
      starting
          .result()
          .whenComplete((done, error) -> Optional.ofNullable(error).ifPresent(this::onError));
      ended.thenRun(starting::interrupt);
    }

    void useHandler() {
      handlerInUse.set(true);
      begin(() -> model.chat(request, this));
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      ended.thenRun(subscription::cancel);
      subscription.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(ChatModelStreamingEvent event) {
      if (event instanceof PartialResponse piece) {
        onPartialResponse(piece.text());
      } else if (event instanceof PartialThinking piece) {
        onPartialThinking(piece);
      } else if (event instanceof PartialToolCall piece) {
        onPartialToolCall(piece);
      } else if (event instanceof CompleteResponse whole) {
        onCompleteResponse(whole.chatResponse());
      }
    }

    @Override
    public void onComplete() {
      listener.failed(new IOException(ResponseOutcome.STREAM_STOPPED));
    }

    @Override
    public void onError(Throwable error) {
      boolean unsupported =
          ModelErrors.causes(error).stream().anyMatch(AsyncNotSupportedException.class::isInstance);
      if (unsupported && !handlerInUse.get() && !ended.isDone()) {
        hasNoPublisher = true;
        useHandler();
      } else {
        listener.failed(error);
      }
    }

    @Override
    public void onPartialResponse(String text) {
      listener.streamed(new AgentEvent.Text(text));
    }

    @Override
    public void onPartialResponse(PartialResponse piece, PartialResponseContext context) {
      hold(context.streamingHandle());
      onPartialResponse(piece.text());
    }

    @Override
    public void onPartialThinking(PartialThinking piece) {
      listener.streamed(new AgentEvent.Reasoning(piece.text()));
    }

    @Override
    public void onPartialThinking(PartialThinking piece, PartialThinkingContext context) {
      hold(context.streamingHandle());
      onPartialThinking(piece);
    }

    /** A large file takes minutes to dictate, which the watchdog must not take for silence. */
    @Override
    public void onPartialToolCall(PartialToolCall piece) {
      listener.streamed(new AgentEvent.Progress());
    }

    @Override
    public void onPartialToolCall(PartialToolCall piece, PartialToolCallContext context) {
      hold(context.streamingHandle());
      onPartialToolCall(piece);
    }

    @Override
    public void onCompleteResponse(ChatResponse response) {
      listener.answered(response, ResponseOutcome.ofStreamed(response));
    }

    private void hold(StreamingHandle handle) {
      if (hasHandle.compareAndSet(false, true)) {
        ended.thenRun(handle::cancel);
      }
    }
  }
}
