package dev.muster.core.turn.domain;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;

/** Tokens and money spent. Immutable, and equal by value. */
public sealed interface Usage permits UsageValue {
  /** Tokens read and written, at an unknown cost. */
  static Usage of(long inputTokens, long outputTokens) {
    return new UsageValue(inputTokens, outputTokens, Optional.empty());
  }

  long inputTokens();

  long outputTokens();

  /** The cost in US dollars; empty if the agent did not say. */
  Optional<BigDecimal> cost();

  default long tokens() {
    return UsageValue.sum(inputTokens(), outputTokens());
  }

  default Usage withCost(BigDecimal dollars) {
    return new UsageValue(inputTokens(), outputTokens(), Optional.of(dollars));
  }

  /** Both together. The cost is that of those which have one. */
  default Usage plus(Usage other) {
    return new UsageValue(
        UsageValue.sum(inputTokens(), other.inputTokens()),
        UsageValue.sum(outputTokens(), other.outputTokens()),
        Stream.concat(cost().stream(), other.cost().stream()).reduce(BigDecimal::add));
  }
}
