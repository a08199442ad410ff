package dev.muster.opentelemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.Journal;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.context.Context;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StoredTracesTest {
  /** Never edit this: every later version must read it. */
  private static final String VERSION_1 =
      "{\"traceparent\":\"00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-00\","
          + "\"tracestate\":\"ot%3Dth%3A8%2Cother%3Da%22b\"}";

  private final Journal journal = Journal.inMemory();
  private final StoredTraces traces = new StoredTraces(journal);

  private void put(String run, int version, String json) {
    Journal.Event event = new Journal.Event("TraceBegan", version, Instant.EPOCH, json);
    journal.append(List.of(Journal.Append.to("run-trace/" + run, 0, List.of(event)))).join();
  }

  private List<String> stored(String run) {
    return journal.readForwards("run-trace/" + run, 0, 9).join().stream()
        .map(entry -> entry.event().json())
        .toList();
  }

  @Test
  void theFirstVersionIsReadAndWrittenWithItsSamplingAndState() {
    put("old", 1, VERSION_1);

    Context context = traces.find("old").orElseThrow();
    traces.store("new", context, Instant.EPOCH);

    SpanContext span = Span.fromContext(context).getSpanContext();
    assertThat(span.getSpanId()).isEqualTo("b7ad6b7169203331");
    assertThat(span.isSampled()).isFalse();
    assertThat(span.getTraceState().asMap()).isEqualTo(Map.of("ot", "th:8", "other", "a\"b"));
    assertThat(stored("new")).containsExactly(VERSION_1);
  }

  @Test
  void aNewerOrDamagedEntryIsPassedOverAndLeftAsItIs() {
    put("old", 1, VERSION_1);
    put("newer", 2, VERSION_1);
    put("damaged", 1, "{\"traceparent\":\"%\"}");

    traces.store("damaged", traces.find("old").orElseThrow(), Instant.EPOCH);

    assertThat(traces.find("newer")).isEmpty();
    assertThat(traces.find("damaged")).isEmpty();
    assertThat(stored("damaged")).containsExactly("{\"traceparent\":\"%\"}");
  }
}
