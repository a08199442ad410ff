package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Reads an event stream on the test's thread, and holds each event to its schema. */
final class EventStreamReader implements AutoCloseable {
  record Event(String name, String id, JsonNode json) {
    String type() {
      return json.path("type").asText(name);
    }

    /** Its place in the journal. */
    String key() {
      return json.path("session").asText("run") + "@" + json.path("position");
    }
  }

  final List<Event> seen = new ArrayList<>();
  private final RawConnection wire;
  private final JsonNode schemas;

  EventStreamReader(RawConnection wire, JsonNode schemas) {
    this.wire = wire;
    this.schemas = schemas;
  }

  /** Null at the stream's end. */
  Event next() {
    for (String frame = wire.head(); frame != null; frame = wire.head()) {
      Map<String, String> fields = new HashMap<>();
      frame.lines().map(line -> line.split(": ?", 2)).forEach(kv -> fields.put(kv[0], kv[1]));
      if (fields.containsKey("data")) {
        String name = fields.getOrDefault("event", "message");
        Event event = new Event(name, fields.get("id"), Client.parse(fields.get("data")));
        Client.DESCRIPTION.check(schemas.path(name), event.json());
        seen.add(event);
        return event;
      }
    }
    return null;
  }

  JsonNode until(String type) {
    return until(type, json -> true);
  }

  JsonNode until(String type, Predicate<JsonNode> wanted) {
    while (true) {
      Event event = next();
      assertThat(event).as("%s before the stream's end", type).isNotNull();
      if (event.type().equals(type) && wanted.test(event.json())) {
        return event.json();
      }
    }
  }

  @Override
  public void close() {
    wire.close();
  }
}
