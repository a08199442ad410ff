package dev.muster.opentelemetry;

import static java.util.Objects.requireNonNull;

import dev.muster.orchestration.Muster;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;

/**
 * Records what a {@link Muster} does as OpenTelemetry's spans and metrics. Thread-safe.
 *
 * <pre>{@code
 * Telemetry.builder(openTelemetry).build().observe(muster);
 * }</pre>
 */
public final class Telemetry {
  private static final String SCOPE = "dev.muster";

  private final Tracer tracer;
  private final Instruments instruments;
  private final boolean recordsText;

  private Telemetry(Builder builder) {
    tracer = builder.openTelemetry.getTracer(SCOPE);
    instruments = new Instruments(builder.openTelemetry.getMeter(SCOPE));
    recordsText = builder.recordsText;
  }

  public static Builder builder(OpenTelemetry openTelemetry) {
    return new Builder(requireNonNull(openTelemetry, "openTelemetry"));
  }

  /**
   * Records all that a Muster does from now until it is closed. {@link Muster#close} waits for the
   * last spans to end, so shut the SDK down after it. Call this once for each Muster.
   *
   * @throws IllegalStateException if the Muster is closed
   */
  public void observe(Muster muster) {
    SpanRecorder recorder =
        new SpanRecorder(
            new SpanFactory(tracer, instruments, recordsText), new StoredTraces(muster.journal()));
    // In place means on Muster's executor for blocking work, which is what close() waits for.
    muster.subscribe(Runnable::run, Context::current, recorder);
  }

  /** Builds an instance. Not thread-safe. */
  public static final class Builder {
    private final OpenTelemetry openTelemetry;
    private boolean recordsText;

    private Builder(OpenTelemetry openTelemetry) {
      this.openTelemetry = openTelemetry;
    }

    /**
     * Puts goals, prompts, answers, commands, tools' input and output, and error texts on the
     * spans, each cut to 8,000 characters. Any of them may hold secrets. By default there are none.
     */
    public Builder recordText() {
      recordsText = true;
      return this;
    }

    public Telemetry build() {
      return new Telemetry(this);
    }
  }
}
