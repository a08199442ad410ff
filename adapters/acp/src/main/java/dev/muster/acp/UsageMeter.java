package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.Usage;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns an agent's reports into increments. Tokens come with a prompt's answer and count that turn
 * alone; cost comes in updates and is the session's running total.
 */
final class UsageMeter {
  private @Nullable BigDecimal total = BigDecimal.ZERO;
  private @Nullable BigDecimal unreported;

  /** A resumed session's total includes what was spent before, so its first only sets the base. */
  void startUnknown() {
    total = null;
  }

  void noteCost(JsonNode cost) {
    JsonNode amount = cost.path("amount");
    if (!Json.text(cost, "currency").equalsIgnoreCase("USD")
        || !amount.isNumber()
        || !Double.isFinite(amount.doubleValue())
        || amount.doubleValue() < 0) {
      return;
    }
    BigDecimal now = amount.decimalValue();
    if (total != null && now.compareTo(total) > 0) {
      unreported = now.subtract(total).add(unreported == null ? BigDecimal.ZERO : unreported);
    }
    total = now;
  }

  /** The tokens in a prompt's result, if any, with the cost that was not yet reported. */
  Optional<AgentEvent> take(JsonNode result) {
    Usage usage = tokens(result);
    if (unreported != null) {
      usage = usage.withCost(unreported);
      unreported = null;
    }
    return usage.equals(Usage.of(0, 0))
        ? Optional.empty()
        : Optional.of(new AgentEvent.Used(usage));
  }

  private static Usage tokens(JsonNode result) {
    JsonNode usage = result.path("usage");
    if (!usage.isObject()) {
      JsonNode quota = result.at("/_meta/quota/token_count");
      return Usage.of(count(quota, "input_tokens"), count(quota, "output_tokens"));
    }
    Usage plain = Usage.of(count(usage, "inputTokens"), count(usage, "outputTokens"));
    // Agents differ on whether those two include cached and thought tokens; the total tells.
    if (plain.tokens() == count(usage, "totalTokens")) {
      return plain;
    }
    return plain
        .plus(Usage.of(count(usage, "cachedReadTokens"), count(usage, "thoughtTokens")))
        .plus(Usage.of(count(usage, "cachedWriteTokens"), 0));
  }

  private static long count(JsonNode parent, String field) {
    return Math.max(0, parent.path(field).asLong());
  }
}
