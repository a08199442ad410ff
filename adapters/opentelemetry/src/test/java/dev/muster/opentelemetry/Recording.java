package dev.muster.opentelemetry;

import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.data.DoublePointData;
import io.opentelemetry.sdk.metrics.data.HistogramPointData;
import io.opentelemetry.sdk.metrics.data.LongPointData;
import io.opentelemetry.sdk.metrics.data.PointData;
import io.opentelemetry.sdk.testing.exporter.InMemoryMetricReader;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.ReadWriteSpan;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The real SDK, with its exporters in memory. */
final class Recording implements SpanProcessor {
  static final String INPUT_TOKENS = "gen_ai.client.inference.usage.input_tokens";
  static final String OUTPUT_TOKENS = "gen_ai.client.inference.usage.output_tokens";

  final InMemorySpanExporter exported = InMemorySpanExporter.create();
  final InMemoryMetricReader metrics = InMemoryMetricReader.create();
  final AtomicInteger open = new AtomicInteger();
  final OpenTelemetrySdk sdk =
      OpenTelemetrySdk.builder()
          .setTracerProvider(
              SdkTracerProvider.builder()
                  .addSpanProcessor(SimpleSpanProcessor.create(exported))
                  .addSpanProcessor(this)
                  .build())
          .setMeterProvider(SdkMeterProvider.builder().registerMetricReader(metrics).build())
          .build();

  @Override
  public void onStart(Context parent, ReadWriteSpan span) {
    open.incrementAndGet();
  }

  @Override
  public void onEnd(ReadableSpan span) {
    open.decrementAndGet();
  }

  @Override
  public boolean isStartRequired() {
    return true;
  }

  @Override
  public boolean isEndRequired() {
    return true;
  }

  /** Does something while the host has a span open. */
  <T> T inSpan(String name, Supplier<T> work) {
    Span span = sdk.getTracer("host").spanBuilder(name).startSpan();
    try (Scope scope = span.makeCurrent()) {
      return work.get();
    } finally {
      span.end();
    }
  }

  List<SpanData> spans() {
    return exported.getFinishedSpanItems();
  }

  List<SpanData> named(String start) {
    return spans().stream().filter(span -> span.getName().startsWith(start)).toList();
  }

  SpanData only(String start) {
    assertThat(named(start)).hasSize(1);
    return named(start).get(0);
  }

  /** Each span as its ancestors' names, its own and its outcome, in the order of their ends. */
  List<String> paths() {
    return spans().stream()
        .filter(span -> span.getInstrumentationScopeInfo().getName().equals("dev.muster"))
        .map(span -> path(span) + " = " + span.getAttributes().get(stringKey("muster.outcome")))
        .toList();
  }

  private String path(SpanData span) {
    return spans().stream()
            .filter(parent -> parent.getSpanId().equals(span.getParentSpanId()))
            .findFirst()
            .map(parent -> path(parent) + " > ")
            .orElse("")
        + span.getName();
  }

  List<PointData> points(String metric) {
    return metrics.collectAllMetrics().stream()
        .filter(data -> data.getName().equals(metric))
        .<PointData>flatMap(data -> data.getData().getPoints().stream())
        .toList();
  }

  /** Over the points that have all these attribute values. */
  double sum(String metric, String... values) {
    return points(metric).stream()
        .filter(point -> point.getAttributes().asMap().values().containsAll(List.of(values)))
        .mapToDouble(
            point ->
                point instanceof HistogramPointData histogram
                    ? histogram.getSum()
                    : point instanceof LongPointData count
                        ? (double) count.getValue()
                        : ((DoublePointData) point).getValue())
        .sum();
  }

  /** All that a back end would get. */
  String everything() {
    return spans() + " " + metrics.collectAllMetrics();
  }
}
