package dev.muster.opentelemetry;

import static java.util.Objects.requireNonNull;

import dev.muster.core.turn.domain.Usage;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleCounter;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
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
  /** An agent does not say whose model it calls. */
  static final String PROVIDER = "muster";

  private static final int MAX_VALUES = 100;

  private final Map<Operation, DoubleHistogram> durations = new EnumMap<>(Operation.class);
  private final LongCounter inputTokens;
  private final LongCounter outputTokens;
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
    inputTokens = tokens(meter, "input");
    outputTokens = tokens(meter, "output");
    cost =
        meter
            .counterBuilder("muster.cost")
            .setDescription("What agents and gates say that they have spent.")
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

  private static LongCounter tokens(Meter meter, String kind) {
    return meter
        .counterBuilder("gen_ai.client.inference.usage." + kind + "_tokens")
        .setDescription("The " + kind + " tokens that agents and gates say that they have used.")
        .setUnit("{token}")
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

  void spent(Usage usage, Operation operation, Attributes attributes, Context span) {
    // The conventions require all three, even of a gate.
    Attributes ofTokens =
        attributes.toBuilder()
            .put("gen_ai.operation.name", operation.spanName())
            .put("gen_ai.provider.name", PROVIDER)
            .put("gen_ai.token.modality", "unknown")
            .build();
    if (usage.inputTokens() > 0) {
      inputTokens.add(usage.inputTokens(), ofTokens, span);
    }
    if (usage.outputTokens() > 0) {
      outputTokens.add(usage.outputTokens(), ofTokens, span);
    }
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
