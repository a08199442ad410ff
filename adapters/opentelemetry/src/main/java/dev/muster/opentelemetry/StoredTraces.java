package dev.muster.opentelemetry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.run.spi.RunFormat;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The context of each run's first span, in the journal, so that whoever goes on with the run goes
 * on with its trace. It is the one entry of the run's trace stream, and is never replaced. A
 * failure here costs only that. Calls block.
 */
record StoredTraces(Journal journal) {
  private static final Logger LOG = LoggerFactory.getLogger(StoredTraces.class);
  private static final Duration TIME_LIMIT = Duration.ofSeconds(2);
  private static final String TYPE = "TraceBegan";
  private static final int VERSION = 1;

  /** The state is URL-encoded, so neither value needs an escape. */
  private static final Pattern FIELD = Pattern.compile("\"(traceparent|tracestate)\":\"([^\"]*)\"");

  Optional<Context> find(String run) {
    return call(run, () -> journal.readForwards(RunFormat.traceStream(run), 0, 1))
        .flatMap(entries -> entries.stream().findFirst())
        .flatMap(entry -> parse(run, entry.event()));
  }

  private static Optional<Context> parse(String run, Journal.Event stored) {
    Context context =
        stored.type().equals(TYPE) && stored.version() == VERSION
            ? W3CTraceContextPropagator.getInstance()
                .extract(Context.root(), stored.json(), new FieldReader())
            : Context.root();
    if (!Span.fromContext(context).getSpanContext().isValid()) {
      LOG.warn("The stored trace of run {} is damaged or newer, so another begins", run);
      return Optional.empty();
    }
    return Optional.of(context);
  }

  void store(String run, Context context, Instant at) {
    Map<String, String> headers = new HashMap<>();
    W3CTraceContextPropagator.getInstance()
        .inject(context, headers, (carrier, key, value) -> headers.put(key, value));
    if (headers.isEmpty()) {
      return;
    }
    String json =
        "{\"traceparent\":\""
            + headers.get("traceparent")
            + "\",\"tracestate\":\""
            + URLEncoder.encode(headers.getOrDefault("tracestate", ""), UTF_8)
            + "\"}";
    List<Journal.Event> events = List.of(new Journal.Event(TYPE, VERSION, at, json));
    call(
        run,
        () -> journal.append(List.of(Journal.Append.to(RunFormat.traceStream(run), 0, events))));
  }

  private static <T> Optional<T> call(String run, Supplier<CompletableFuture<T>> call) {
    try {
      return Optional.ofNullable(call.get().get(TIME_LIMIT.toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException | RuntimeException e) {
      LOG.warn("The trace of run {} could not be read or stored: {}", run, e.toString());
    }
    return Optional.empty();
  }

  private static final class FieldReader implements TextMapGetter<String> {
    @Override
    @SuppressWarnings("deprecation") // It is still abstract in versions that a host may have.
    public Iterable<String> keys(String json) {
      return W3CTraceContextPropagator.getInstance().fields();
    }

    @Override
    public @Nullable String get(@Nullable String json, String key) {
      for (Matcher field = FIELD.matcher(String.valueOf(json)); field.find(); ) {
        if (field.group(1).equals(key)) {
          try {
            return URLDecoder.decode(field.group(2), UTF_8);
          } catch (IllegalArgumentException damaged) {
            return null;
          }
        }
      }
      return null;
    }
  }
}
