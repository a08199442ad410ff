package dev.muster.harness;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.Usage;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The agent's side of one prompt: it makes up the events that a schedule calls for. */
final class AgentAttempt {
  private final List<String> openCalls = new ArrayList<>();
  private final Map<String, AgentEvent> unanswered = new LinkedHashMap<>();
  private final List<AgentEvent> unsent = new ArrayList<>();
  private final String label;
  private final boolean reportsAsItEnds;
  private EventChannel channel;
  private Optional<AgentEvent> last = Optional.empty();
  private int made;

  /**
   * @param number sets this attempt's words and ids apart from every other's
   */
  AgentAttempt(EventChannel channel, int number) {
    this.channel = channel;
    this.label = "a" + number + "-";
    this.reportsAsItEnds = number % 3 == 0;
  }

  EventChannel channel() {
    return channel;
  }

  boolean isRunning() {
    return last.isEmpty();
  }

  /** In lower case and with no full stop, so that the engine adds no line break after a tool. */
  AgentEvent text() {
    return new AgentEvent.Text(fresh() + " ");
  }

  /** Some agents say what a turn cost only as it finishes or stops. */
  Optional<AgentEvent> lastUsage() {
    return reportsAsItEnds ? Optional.of(new AgentEvent.Used(Usage.of(30, 10))) : Optional.empty();
  }

  AgentEvent work(int choice) {
    return switch (choice % 9) {
      case 0 -> new AgentEvent.Reasoning(fresh());
      case 1 -> new AgentEvent.Used(Usage.of(30, 10));
      case 2 -> new AgentEvent.KeepAlive();
      case 3 -> new AgentEvent.Progress();
      case 4 -> request(choice / 9);
      case 5, 6 -> start(call(choice / 9));
      default ->
          openCalls.isEmpty()
              ? start(call(choice / 9))
              : new AgentEvent.ToolEnded(openCalls.remove(0), true, fresh());
    };
  }

  List<AgentEvent> givingUp(int choice) {
    return switch (choice % 8) {
      case 0 -> List.of(new AgentEvent.Ended(StopReason.LIMIT));
      case 1 -> List.of(new AgentEvent.Ended(StopReason.REFUSED));
      case 2 -> List.of(new AgentEvent.Ended(StopReason.CANCELLED));
      case 3 -> List.of(new AgentEvent.Failed("error " + fresh()));
      case 4 -> loop();
      default -> List.of(new AgentEvent.Failed("error " + fresh(), true));
    };
  }

  /** Notes that the agent has produced this, whatever becomes of it. */
  void produced(AgentEvent event) {
    if (EventDelivery.isLast(event)) {
      last = Optional.of(event);
    }
  }

  void keepForNextHost(AgentEvent event) {
    unsent.add(event);
  }

  void answered(String requestId) {
    unanswered.remove(requestId);
  }

  /** Moves to a new host's channel, and gives what the port says that it must be told. */
  List<AgentEvent> reattach(EventChannel channel) {
    this.channel = channel;
    Set<AgentEvent> toRepeat = new LinkedHashSet<>(unsent);
    unsent.clear();
    last.ifPresentOrElse(toRepeat::add, () -> toRepeat.addAll(unanswered.values()));
    return List.copyOf(toRepeat);
  }

  private List<AgentEvent> loop() {
    List<AgentEvent> events = new ArrayList<>();
    for (int round = 0; round < SimulatedLimits.LOOP_ROUNDS; round++) {
      String id = fresh();
      events.add(new AgentEvent.ToolStarted(ToolCall.of(id, ToolKind.READ, "poll")));
      events.add(new AgentEvent.ToolEnded(id, true, "nothing new"));
    }
    return events;
  }

  private AgentEvent start(ToolCall call) {
    openCalls.add(call.id());
    return new AgentEvent.ToolStarted(call);
  }

  private AgentEvent request(int choice) {
    ToolCall call = call(choice);
    AgentEvent request = new AgentEvent.PermissionRequested(call.id(), call);
    unanswered.put(call.id(), request);
    return request;
  }

  private ToolCall call(int choice) {
    String id = fresh();
    return ToolCall.of(id, choice % 2 == 0 ? ToolKind.READ : ToolKind.EXECUTE, id);
  }

  private String fresh() {
    return label + ++made;
  }
}
