package dev.muster.core.turn.domain;

import java.math.BigDecimal;
import java.util.Optional;

record UsageValue(long inputTokens, long outputTokens, Optional<BigDecimal> cost) implements Usage {
  UsageValue {
    if (inputTokens < 0 || outputTokens < 0 || cost.filter(c -> c.signum() < 0).isPresent()) {
      throw new IllegalArgumentException(
          "usage cannot be negative: "
              + inputTokens
              + " in, "
              + outputTokens
              + " out, cost "
              + cost);
    }
    // Agents supply this number. A fixed scale keeps sums cheap and equal amounts equal.
    cost = cost.map(c -> BigDecimal.valueOf(Math.round(c.doubleValue() * 1e9), 9));
  }

  /** Adds two counts, stopping at the largest long. */
  static long sum(long a, long b) {
    long sum = a + b;
    return sum < 0 ? Long.MAX_VALUE : sum;
  }
}
