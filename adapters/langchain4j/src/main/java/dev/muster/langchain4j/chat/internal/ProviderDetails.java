package dev.muster.langchain4j.chat.internal;

import dev.langchain4j.model.chat.request.ChatRequestParameters;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.muster.core.turn.domain.Usage;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Facts that LangChain4j keeps only in a provider's own types. They are read by name, so that a
 * host needs no provider's jar but the one that it uses.
 */
final class ProviderDetails {
  // A quote inside a JSON string is escaped, so the model's own words cannot match these.
  private static final Pattern STOP_REASON =
      Pattern.compile("\"stop_reason\"\\s*:\\s*\"(\\w{1,60})\"");
  private static final Pattern REFUSAL = Pattern.compile("\"refusal\"\\s*:\\s*\"[^\"]");

  private ProviderDetails() {}

  /** Anthropic counts cached input apart from the rest; the others include it. */
  static Optional<Usage> usage(ChatResponse response) {
    return Optional.ofNullable(response.tokenUsage())
        .map(
            used ->
                Usage.of(
                    count(Optional.ofNullable(used.inputTokenCount()))
                        + count(property(used, "cacheCreationInputTokens"))
                        + count(property(used, "cacheReadInputTokens")),
                    count(Optional.ofNullable(used.outputTokenCount()))));
  }

  /** Anthropic's own word for why it stopped. It follows the content, so the last is taken. */
  static Optional<String> stopReason(ChatResponse response) {
    return rawResponse(response)
        .flatMap(json -> STOP_REASON.matcher(json).results())
        .map(found -> found.group(1))
        .reduce((earlier, later) -> later);
  }

  /** OpenAI streams a refusal in a field of its own, and then stops as if it had answered. */
  static boolean streamedARefusal(ChatResponse response) {
    return rawResponse(response).anyMatch(json -> REFUSAL.matcher(json).find());
  }

  /** The kind of an error that Anthropic sent in mid-stream, such as "overloaded_error". */
  static String errorType(Throwable error) {
    return property(error, "type").map(Object::toString).orElse("");
  }

  static boolean isAnthropic(ChatRequestParameters parameters) {
    return parameters.getClass().getSimpleName().equals("AnthropicChatRequestParameters");
  }

  static int thinkingBudget(ChatRequestParameters parameters) {
    return (int) count(property(parameters, "thinkingBudgetTokens"));
  }

  /** Parameters that only ask for thinking, if these have that choice and leave it open. */
  static Optional<ChatRequestParameters> returningThinking(ChatRequestParameters parameters) {
    if (property(parameters, "returnThinking").isPresent()) {
      return Optional.empty();
    }
    try {
      Object builder = parameters.getClass().getMethod("builder").invoke(null);
      builder.getClass().getMethod("returnThinking", Boolean.class).invoke(builder, true);
      return property(builder, "build").map(ChatRequestParameters.class::cast);
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }

  private static Stream<String> rawResponse(ChatResponse response) {
    Stream<Object> body =
        property(response.metadata(), "rawHttpResponse")
            .flatMap(http -> property(http, "body"))
            .stream();
    Stream<Object> events =
        property(response.metadata(), "rawServerSentEvents").stream()
            .flatMap(all -> all instanceof List<?> list ? list.stream() : Stream.empty())
            .flatMap(event -> property(event, "data").stream());
    return Stream.concat(body, events).map(Object::toString);
  }

  private static long count(Optional<?> tokens) {
    return tokens.orElse(null) instanceof Number number ? Math.max(0, number.longValue()) : 0;
  }

  private static Optional<Object> property(Object owner, String name) {
    try {
      return Optional.ofNullable(owner.getClass().getMethod(name).invoke(owner));
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }
}
