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
   * @param name of the team, agent or tool; empty for other operations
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
        operation.conventionalName.isEmpty()
            ? Operation.label(operation)
            : operation.conventionalName + " " + name(subject.name());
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
      names.put(operation.subjectKey, name(subject.name()));
    }
    if (operation == Operation.TURN) {
      // The conventions require a provider, and an agent does not say whose model it calls.
      all.put("gen_ai.provider.name", "muster");
    }
    subject.model().ifPresent(model -> names.put("gen_ai.request.model", name(model)));
    names.forEach((key, name) -> all.put(key, forMetrics ? instruments.bounded(key, name) : name));
    return all.build();
  }

  static String name(String name) {
    return SpanText.cut(name, MAX_NAME);
  }
}
