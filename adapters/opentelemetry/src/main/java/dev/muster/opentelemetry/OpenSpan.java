package dev.muster.opentelemetry;

import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.Usage;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A span, and those under it that are open. They end with it at the latest, and are bounded in
 * number. All text from users and agents goes through here, to be left out unless it was asked for.
 */
final class OpenSpan {
  /** The outcome of what was under way when its run, turn or host stopped. */
  static final String INTERRUPTED = "interrupted";

  /** The outcome of what may well have ended, though that was not seen. */
  static final String UNKNOWN = "unknown";

  private static final int MAX_CHILDREN = 1_000;

  private final SpanFactory factory;
  private final Operation operation;
  private final Context context;
  private final Span span;
  private final Attributes forMetrics;
  private final Instant start;
  private final Map<Object, OpenSpan> children = new LinkedHashMap<>();
  private final StringBuilder answer = new StringBuilder();
  private Runnable leaveParent = () -> {};
  private Optional<Usage> usage = Optional.empty();
  private boolean ended;

  OpenSpan(
      SpanFactory factory,
      Operation operation,
      Context context,
      Attributes forMetrics,
      Instant start) {
    this.factory = factory;
    this.operation = operation;
    this.context = context;
    this.span = Span.fromContext(context);
    this.forMetrics = forMetrics;
    this.start = start;
  }

  Context context() {
    return context;
  }

  boolean isOpen() {
    return !ended;
  }

  /** Starts a span under this one, in place of any that has the key. */
  OpenSpan start(Object key, SpanFactory.Subject subject, Instant at) {
    child(key).ifPresent(earlier -> earlier.abandon(INTERRUPTED, at));
    if (children.size() == MAX_CHILDREN) {
      children.values().iterator().next().abandon(UNKNOWN, at);
    }
    OpenSpan child = factory.start(subject, context, Context.root(), at);
    children.put(key, child);
    child.leaveParent = () -> children.remove(key);
    return child;
  }

  Optional<OpenSpan> child(Object key) {
    return Optional.ofNullable(children.get(key));
  }

  /** For an id, a name or a fixed word. */
  OpenSpan set(String key, String value) {
    span.setAttribute(key, SpanFactory.name(value));
    return this;
  }

  OpenSpan set(String key, long value) {
    span.setAttribute(key, value);
    return this;
  }

  OpenSpan set(String key, boolean value) {
    span.setAttribute(key, value);
    return this;
  }

  OpenSpan text(String key, String text) {
    if (factory.recordsText() && !text.isEmpty()) {
      span.setAttribute(key, SpanText.cut(text, SpanText.LIMIT));
    }
    return this;
  }

  void prompted(Prompt prompt) {
    if (factory.recordsText()) {
      span.setAttribute("gen_ai.input.messages", SpanText.input(prompt.text()));
    }
  }

  void answered(String more) {
    if (factory.recordsText() && answer.length() <= SpanText.LIMIT) {
      answer.append(SpanText.cut(more, SpanText.LIMIT));
    }
  }

  void forgetAnswer() {
    answer.setLength(0);
  }

  void event(String name, Instant at) {
    span.addEvent(name, at);
  }

  void spent(Usage more) {
    usage = Optional.of(usage.map(more::plus).orElse(more));
  }

  void stalled(String kind) {
    factory.instruments().stalled(kind, forMetrics, context);
  }

  /**
   * @param failed whether the outcome is an error, and not an answer or a stop that was asked for
   * @param reason text
   */
  void end(String outcome, boolean failed, String reason, Instant at) {
    if (ended) {
      return;
    }
    Attributes attributes = forMetrics;
    if (failed) {
      attributes = Instruments.with(forMetrics, "error.type", outcome);
      span.setAttribute("error.type", outcome);
      span.setStatus(StatusCode.ERROR);
    }
    text("muster.reason", reason);
    factory.instruments().took(operation, Duration.between(start, end(at)), attributes, context);
    factory.instruments().ended(outcome, forMetrics, context);
    abandon(outcome, at);
  }

  /** Ends the span and counts no outcome, since a later host may yet see the real one. */
  void abandon(String outcome, Instant at) {
    if (ended) {
      return;
    }
    ended = true;
    leaveParent.run();
    String ofChildren = outcome.equals(UNKNOWN) ? UNKNOWN : INTERRUPTED;
    List.copyOf(children.values()).forEach(child -> child.abandon(ofChildren, at));
    usage.ifPresent(
        spent -> {
          set("gen_ai.usage.input_tokens", spent.inputTokens());
          set("gen_ai.usage.output_tokens", spent.outputTokens());
          spent
              .cost()
              .ifPresent(dollars -> span.setAttribute("muster.cost", dollars.doubleValue()));
          factory.instruments().spent(spent, operation, forMetrics, context);
        });
    if (!answer.isEmpty()) {
      span.setAttribute("gen_ai.output.messages", SpanText.output(answer.toString(), outcome));
    }
    set("muster.outcome", outcome);
    span.end(end(at));
  }

  /** The clock may have been set back. */
  private Instant end(Instant at) {
    return at.isBefore(start) ? start : at;
  }
}
