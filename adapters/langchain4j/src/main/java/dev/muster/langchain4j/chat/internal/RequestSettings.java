package dev.muster.langchain4j.chat.internal;

import dev.langchain4j.model.chat.request.ChatRequestParameters;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * What one session's requests ask for in place of defaults that an agent cannot work with.
 * Anthropic's client allows 1,024 output tokens, too few to write a file, and drops the thinking
 * that the server wants back with a tool's result.
 */
final class RequestSettings {
  private static final int ANTHROPIC_DEFAULT = 1024;
  private static final int ROOM_TO_ANSWER = 8192;

  private final ChatRequestParameters clients;
  private final ChatRequestParameters base;
  private Optional<String> model = Optional.empty();

  /** Those still to try, the present one first; with none, the client's own holds. */
  private final Deque<Integer> outputLimits = new ArrayDeque<>();

  RequestSettings(ChatRequestParameters clients) {
    this.clients = clients;
    base =
        ProviderDetails.returningThinking(clients).orElse(ChatRequestParameters.builder().build());
    resetOutputLimit();
  }

  /** Empty while the client's own is in use. */
  Optional<String> model() {
    return model;
  }

  /** What one model would not allow says nothing of the next. */
  void use(String name) {
    model = Optional.of(name);
    resetOutputLimit();
  }

  private void resetOutputLimit() {
    outputLimits.clear();
    if (ProviderDetails.isAnthropic(clients)
        && Integer.valueOf(ANTHROPIC_DEFAULT).equals(clients.maxOutputTokens())) {
      int most = Math.max(32_000, ProviderDetails.thinkingBudget(clients) + ROOM_TO_ANSWER);
      outputLimits.addAll(List.of(most, 8192, 4096));
    }
  }

  ChatRequestParameters with(ChatRequestParameters own) {
    return base.overrideWith(own)
        .overrideWith(ChatRequestParameters.builder().maxOutputTokens(outputLimits.peek()).build());
  }

  /** For a model that allows less output than was asked for. False if that was not our asking. */
  boolean lowerOutputLimit() {
    return outputLimits.poll() != null;
  }
}
