package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpBenchmarkTest {
  /** A short run, whose events the cases name by their index. */
  private static final List<JsonNode> EVENTS =
      List.of(
          event("run.member_turn_requested", 1, ""),
          event("session.turn_started", 1, ""),
          event("session.tool_ended", 2, ReceivedEvents.outputOf("c")),
          event("session.turn_ended", 3, ""),
          event("run.member_turn_ended", 2, ""),
          event("session.tool_ended", 2, "another output"));

  @Test
  void everyClientGetsEveryEvent(@TempDir Path scratch) throws Exception {
    JsonNode figures =
        new HttpBenchmark(1, 2).run(scratch.toRealPath(), new PrintWriter(new StringWriter()));

    assertThat(figures.toString())
        .startsWith("{\"lost\":0,\"doubled\":0,\"outOfOrder\":0,\"p50Ms\":");
    assertThat(figures.path("delivered").longValue()).isGreaterThan(200);
  }

  @ParameterizedTest
  @CsvSource({
    "01234, 0, 0, 0",
    "0134, 1, 0, 0",
    "0123, 1, 0, 0",
    "04, 3, 0, 0",
    "01534, 1, 0, 0",
    "012234, 0, 1, 0",
    "01324, 0, 0, 1",
    "10234, 0, 0, 1",
    "01243, 0, 0, 1"
  })
  void theTallyFindsEachKindOfFault(String arrived, long lost, long doubled, long outOfOrder) {
    ReceivedEvents tally = new ReceivedEvents("r");
    arrived.chars().forEach(digit -> tally.add(EVENTS.get(digit - '0')));
    tally.expect(Map.of("run/r", 2L, "session/s", 3L));

    assertThat(List.of(tally.lost(), tally.doubled(), tally.outOfOrder()))
        .containsExactly(lost, doubled, outOfOrder);
  }

  private static JsonNode event(String type, int position, String output) {
    ObjectNode event = JsonNodeFactory.instance.objectNode();
    event.put("type", type).put("position", position);
    event.put("session", type.startsWith("session.") ? "s" : null);
    event.putObject("data").put("turn", "t").put("callId", "c").put("output", output);
    return event;
  }
}
