package dev.muster.langchain4j.chat.internal;

import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.muster.core.agent.domain.AgentEvent;
import java.util.concurrent.Executor;

/** A chat model of either kind. */
public interface ModelClient {
  /** What its client asks for unless a request says otherwise. */
  ChatRequestParameters defaults();

  /**
   * Begins a request without blocking.
   *
   * @return ends the request, as far as the model's client can; never throws
   */
  Runnable send(ChatRequest request, Executor executor, Listener listener);

  /** Called on any thread. Some clients go on after an error; only the first ending counts. */
  interface Listener {
    /** A piece of text or reasoning, or a sign of life. */
    void streamed(AgentEvent event);

    void answered(ChatResponse response, ResponseOutcome outcome);

    void failed(Throwable error);
  }
}
