package dev.muster.core.turn.domain;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

record BudgetValue(Optional<Duration> time, Optional<Long> tokens, Optional<BigDecimal> cost)
    implements Budget {
  static <T extends Comparable<T>> Optional<T> least(Optional<T> a, Optional<T> b) {
    return Stream.concat(a.stream(), b.stream()).min(Comparator.naturalOrder());
  }
}
