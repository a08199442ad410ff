package dev.muster.opentelemetry;

import static java.util.Objects.requireNonNull;

import dev.muster.core.turn.domain.Usage;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleCounter;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.LongHistogram;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.context.Context;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The metrics. Thread-safe. */
final class Instruments {
  private static final int MAX_VALUES = 100;

  private final Map<Operation, DoubleHistogram> durations = new EnumMap<>(Operation.class);
  private final LongHistogram tokens;
  private final DoubleCounter cost;
  private final LongCounter outcomes;
  private final LongCounter stalls;

  /** By attribute. Guarded by this. */
  private final Map<String, Set<String>> values = new HashMap<>();

  Instruments(Meter meter) {
    // The conventions' buckets for a model's call double from 10 ms. A run takes hours.
    List<Double> seconds = Stream.iterate(0.01, bound -> bound * 2).limit(22).toList();
    for (Operation operation : Operation.values()) {
      durations.put(
          operation,
          meter
              .histogramBuilder(operation.durationMetric)
              .setDescription("How long an operation took.")
              .setUnit("s")
              .setExplicitBucketBoundariesAdvice(seconds)
              .build());
    }
    tokens =
        meter
            .histogramBuilder("gen_ai.client.token.usage")
            .setDescription("Number of input and output tokens used.")
            .setUnit("{token}")
            .ofLongs()
            .setExplicitBucketBoundariesAdvice(
                Stream.iterate(1L, bound -> bound * 4).limit(14).toList())
            .build();
    cost =
        meter
            .counterBuilder("muster.cost")
            .setDescription("What agents say that they have spent.")
            .setUnit("{USD}")
            .ofDoubles()
            .build();
    outcomes =
        meter
            .counterBuilder("muster.outcomes")
            .setDescription("Operations that ended, by outcome.")
            .setUnit("{operation}")
            .build();
    stalls =
        meter
            .counterBuilder("muster.stalls")
            .setDescription("Turns that went silent or looped, and iterations that got nowhere.")
            .setUnit("{stall}")
            .build();
  }

  /** Users and agents choose names, so past a number of them a metric gets one for the rest. */
  synchronized String bounded(String key, String value) {
    Set<String> seen = values.computeIfAbsent(key, any -> new HashSet<>());
    if (seen.size() < MAX_VALUES) {
      seen.add(value);
    }
    return seen.contains(value) ? value : "_OTHER";
  }

  void took(Operation operation, Duration time, Attributes attributes, Context span) {
    requireNonNull(durations.get(operation)).record(time.toNanos() / 1e9, attributes, span);
  }

  void spent(Usage usage, Attributes attributes, Context span) {
    tokens.record(usage.inputTokens(), with(attributes, "gen_ai.token.type", "input"), span);
    tokens.record(usage.outputTokens(), with(attributes, "gen_ai.token.type", "output"), span);
    usage.cost().ifPresent(dollars -> cost.add(dollars.doubleValue(), attributes, span));
  }

  void ended(String outcome, Attributes attributes, Context span) {
    outcomes.add(1, with(attributes, "muster.outcome", outcome), span);
  }

  void stalled(String kind, Attributes attributes, Context span) {
    stalls.add(1, with(attributes, "muster.stall.kind", kind), span);
  }

  static Attributes with(Attributes attributes, String key, String value) {
    return attributes.toBuilder().put(key, value).build();
  }
}
