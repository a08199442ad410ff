package dev.muster.langchain4j.chat.internal;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.output.FinishReason;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import java.util.Optional;

/**
 * What one response means for its turn.
 *
 * @param ending the turn's last event; empty if the tools that it asks for may run
 */
public record ResponseOutcome(Optional<AgentEvent> ending) {
  static final String STREAM_STOPPED =
      "the model's stream stopped with no finish reason, so its answer may be cut off";

  static ResponseOutcome ofStreamed(ChatResponse response) {
    return of(response, Optional.of(new AgentEvent.Failed(STREAM_STOPPED, true)));
  }

  /**
   * A model need not give a finish reason with a whole response. OpenAI's protocol always has one,
   * and there its client gives none for a word that it does not know, such as "error".
   */
  static ResponseOutcome ofWhole(ChatResponse response, ModelProvider provider) {
    return of(
        response, provider == ModelProvider.OPEN_AI ? Optional.of(unknown("")) : Optional.empty());
  }

  private static ResponseOutcome of(ChatResponse response, Optional<AgentEvent> ifNoReason) {
    FinishReason reason = response.finishReason();
    AiMessage message = response.aiMessage();
    if (reason == null && ifNoReason.isPresent()) {
      return new ResponseOutcome(ifNoReason);
    }
    if (reason == FinishReason.LENGTH) {
      return ended(StopReason.LIMIT);
    }
    if (reason == FinishReason.CONTENT_FILTER) {
      return ended(StopReason.REFUSED);
    }
    if (reason == FinishReason.OTHER) {
      String word = ProviderDetails.stopReason(response).orElse("");
      return switch (word) {
        case "refusal" -> ended(StopReason.REFUSED);
        case "model_context_window_exceeded" -> ended(StopReason.LIMIT);
        default -> new ResponseOutcome(Optional.of(unknown(word)));
      };
    }
    if (message.hasToolExecutionRequests()) {
      return new ResponseOutcome(Optional.empty());
    }
    if (reason == FinishReason.TOOL_EXECUTION) {
      return new ResponseOutcome(
          Optional.of(new AgentEvent.Failed("the model stopped to call a tool, and named none")));
    }
    boolean refused = message.text() == null && ProviderDetails.streamedARefusal(response);
    return ended(refused ? StopReason.REFUSED : StopReason.FINISHED);
  }

  private static ResponseOutcome ended(StopReason reason) {
    return new ResponseOutcome(Optional.of(new AgentEvent.Ended(reason)));
  }

  private static AgentEvent unknown(String word) {
    return new AgentEvent.Failed(
        "the model stopped for an unknown reason"
            + (word.isEmpty() ? "" : ", '" + word + "'")
            + ", so its answer may be cut off");
  }
}
