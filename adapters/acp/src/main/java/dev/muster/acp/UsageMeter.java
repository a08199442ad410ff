package dev.muster.acp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.Usage;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns an agent's reports into increments. Tokens come with a prompt's answer, or with its chunks,
 * and for most agents count that turn alone; cost comes in updates and is the session's running
 * total.
 */
final class UsageMeter {
  private static final Usage NONE = Usage.of(0, 0);

  private final boolean runningTokenTotal;
  private Usage lastTokenTotal = NONE;
  private Usage inChunks = NONE;
  private @Nullable BigDecimal total = BigDecimal.ZERO;
  private @Nullable BigDecimal unreported;

  UsageMeter(boolean runningTokenTotal) {
    this.runningTokenTotal = runningTokenTotal;
  }

  /** A resumed session's total includes what was spent before, so its first only sets the base. */
  void startUnknown() {
    total = null;
  }

  void noteCost(JsonNode cost) {
    JsonNode amount = cost.path("amount");
    if (!ProtocolJson.text(cost, "currency").equalsIgnoreCase("USD")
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

  /** The tokens of one model request, where a chunk carries them, and any cost not yet reported. */
  Optional<AgentEvent.Used> takeUpdate(JsonNode update) {
    boolean isChunk = ProtocolJson.text(update, "sessionUpdate").endsWith("_chunk");
    Usage usage = isChunk ? tokens(update.path("_meta")) : NONE;
    inChunks = inChunks.plus(usage);
    return withCost(usage);
  }

  /**
   * The tokens in a prompt's result that its chunks did not have, and any cost not yet reported.
   */
  Optional<AgentEvent.Used> takeResult(JsonNode result) {
    Usage usage = tokens(result);
    if (runningTokenTotal && !usage.equals(NONE)) {
      Usage before = usage.tokens() < lastTokenTotal.tokens() ? NONE : lastTokenTotal;
      lastTokenTotal = usage;
      usage = less(usage, before);
    }
    usage = less(usage, inChunks);
    inChunks = NONE;
    return withCost(usage);
  }

  private static Usage less(Usage usage, Usage counted) {
    return Usage.of(
        Math.max(0, usage.inputTokens() - counted.inputTokens()),
        Math.max(0, usage.outputTokens() - counted.outputTokens()));
  }

  private Optional<AgentEvent.Used> withCost(Usage tokens) {
    Usage usage = tokens;
    if (unreported != null) {
      usage = usage.withCost(unreported);
      unreported = null;
    }
    return usage.equals(NONE) ? Optional.empty() : Optional.of(new AgentEvent.Used(usage));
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
