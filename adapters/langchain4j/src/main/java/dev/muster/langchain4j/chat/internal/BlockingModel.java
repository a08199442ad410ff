package dev.muster.langchain4j.chat.internal;

import static java.util.Objects.requireNonNull;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.internal.Failures;
import java.util.concurrent.Executor;

/** Calls a model on the executor. An interrupt makes the JDK's client drop the connection. */
public final class BlockingModel implements ModelClient {
  private final ChatModel model;

  public BlockingModel(ChatModel model) {
    this.model = model;
  }

  @Override
  public ChatRequestParameters defaults() {
    return model.defaultRequestParameters();
  }

  @Override
  public Runnable send(ChatRequest request, Executor executor, Listener listener) {
    BlockingCall<ChatResponse> call =
        BlockingCall.start(
            executor, () -> requireNonNull(model.chat(request), "the model returned null"));
    call.result()
        .thenAccept(
            response ->
                listener.answered(response, ResponseOutcome.ofWhole(response, model.provider())))
        .exceptionally(
            error -> {
              listener.failed(Failures.unwrap(error));
              return null;
            });
    return call::interrupt;
  }
}
