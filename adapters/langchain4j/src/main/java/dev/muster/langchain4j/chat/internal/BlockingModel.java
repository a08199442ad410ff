package dev.muster.langchain4j.chat.internal;

import static java.util.Objects.requireNonNull;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import java.util.concurrent.Executor;

/** Calls a model on the executor. An interrupt makes the JDK's client drop the connection. */
public final class BlockingModel implements Model {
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
    Job job =
        Job.start(
            executor,
            () -> {
              ChatResponse response =
                  requireNonNull(model.chat(request), "the model returned null");
              listener.answered(response, Verdict.ofWhole(response, model.provider()));
            },
            listener::failed);
    return job::interrupt;
  }
}
