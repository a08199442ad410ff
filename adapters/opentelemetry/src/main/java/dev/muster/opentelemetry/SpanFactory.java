package dev.muster.opentelemetry;

import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Names and starts spans. */
record SpanFactory(Tracer tracer, Instruments instruments, boolean recordsText) {
  private static final int MAX_NAME = 128;

  /**
   * What a span is of. This is known when it starts, for a sampler, and also goes to its metrics.
   *
   * @param name of the team, agent, tool or reviewer; empty for other operations
   */
  record Subject(Operation operation, String name, Optional<String> model) {
    static Subject of(Operation operation, String name) {
      return new Subject(operation, name, Optional.empty());
    }
  }

  /**
   * @param link a span that caused this one without being its parent, if the context has one
   */
  OpenSpan start(Subject subject, Context parent, Context link, Instant at) {
    Operation operation = subject.operation();
    String name =
        operation.spanName() + (operation.subjectKey.isEmpty() ? "" : " " + name(subject.name()));
    Span span =
        tracer
            .spanBuilder(name)
            .setParent(parent)
            .addLink(Span.fromContext(link).getSpanContext())
            .setAllAttributes(attributes(subject, false))
            .setStartTimestamp(at)
            .startSpan();
    return new OpenSpan(this, operation, parent.with(span), attributes(subject, true), at);
  }

  Attributes attributes(Subject subject, boolean forMetrics) {
    Operation operation = subject.operation();
    AttributesBuilder all =
        Attributes.builder().put("muster.operation", Operation.label(operation));
    Map<String, String> names = new HashMap<>();
    if (!operation.conventionalName.isEmpty()) {
      all.put("gen_ai.operation.name", operation.conventionalName);
    }
    if (!operation.subjectKey.isEmpty()) {
      names.put(operation.subjectKey, name(subject.name()));
    }
    if (operation == Operation.TURN) {
      all.put("gen_ai.provider.name", Instruments.PROVIDER);
    }
    subject.model().ifPresent(model -> names.put("gen_ai.request.model", name(model)));
    names.forEach((key, name) -> all.put(key, forMetrics ? instruments.bounded(key, name) : name));
    return all.build();
  }

  static String name(String name) {
    return SpanText.cut(name, MAX_NAME);
  }
}
