package dev.muster.examples.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** What one client got of a run's events, to be held to what the journal has. */
final class ReceivedEvents {
  private static final int OUTPUT_REPEATS = 200;

  private final String run;
  private final Map<String, BitSet> seen = new HashMap<>();
  private final Map<String, Long> stored = new HashMap<>();
  private final Set<String> openTurns = new HashSet<>();
  private final Set<String> openSessions = new HashSet<>();
  private long received;
  private long doubled;
  private long outOfOrder;
  private boolean ended;

  ReceivedEvents(String run) {
    this.run = run;
  }

  /** About 2 kB. */
  static String outputOf(String callId) {
    return (callId + "\n").repeat(OUTPUT_REPEATS);
  }

  void add(JsonNode event) {
    received++;
    String type = event.path("type").asText();
    JsonNode data = event.path("data");
    if (type.equals("session.tool_ended")
        && !data.path("output").asText().equals(outputOf(data.path("callId").asText()))) {
      // What arrives changed has not arrived.
      return;
    }
    String stream =
        event.hasNonNull("session") ? "session/" + event.path("session").asText() : "run/" + run;
    BitSet positions = seen.computeIfAbsent(stream, name -> new BitSet());
    int position = event.path("position").intValue();
    if (positions.get(position)) {
      doubled++;
      return;
    }
    boolean outsideItsTurn =
        type.startsWith("session.")
            && data.has("turn")
            && !openTurns.contains(data.path("turn").asText());
    if (position < positions.length() || outsideItsTurn) {
      outOfOrder++;
    }
    positions.set(position);
    switch (type) {
      case "run.member_turn_requested" -> openTurns.add(data.path("turn").asText());
      case "run.member_turn_ended" -> openTurns.remove(data.path("turn").asText());
      case "session.session_opened" -> openSessions.add(stream);
      case "session.session_closed" -> openSessions.remove(stream);
      case "run.run_ended" -> ended = true;
      default -> {}
    }
  }

  boolean sawTheEnd() {
    return ended && openSessions.isEmpty();
  }

  /** Gives the position of each stream's last event, by the journal's name for the stream. */
  void expect(Map<String, Long> ends) {
    stored.putAll(ends);
  }

  long received() {
    return received;
  }

  long lost() {
    long lost = 0;
    for (Map.Entry<String, Long> end : stored.entrySet()) {
      BitSet got = seen.getOrDefault(end.getKey(), new BitSet());
      lost += end.getValue() - got.get(1, Math.toIntExact(end.getValue()) + 1).cardinality();
    }
    return lost;
  }

  long doubled() {
    return doubled;
  }

  long outOfOrder() {
    return outOfOrder;
  }
}
