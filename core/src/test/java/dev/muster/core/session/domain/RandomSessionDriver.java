package dev.muster.core.session.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Plays the session machine's driver and agent as badly as a list of choices says: answers come in
 * any order, twice or late, and timers fire at any time. It checks each step as it goes.
 */
final class RandomSessionDriver {
  private static final List<StopReason> STOPS = List.of(StopReason.values());

  final List<SessionEvent> events = new ArrayList<>();
  final List<TurnResult> delivered = new ArrayList<>();
  final List<String> submitted = new ArrayList<>();

  /** The text that was given to the machine while each turn ran. */
  final Map<String, StringBuilder> said = new HashMap<>();

  private final SessionMachine machine;
  private final List<SessionInput> owed = new ArrayList<>();
  private final List<SessionInput.OfTurn> past = new ArrayList<>();
  private final List<String> prompted = new ArrayList<>();
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private int pieces;
  SessionState state = SessionState.initial();

  RandomSessionDriver(PermissionPolicy policy) {
    SessionLimits limits =
        SessionLimits.builder()
            .queue(2)
            .idle(Duration.ofSeconds(10))
            .tool(Duration.ofSeconds(20))
            .build();
    machine = SessionMachine.solo(limits, policy);
    feed(new SessionInput.Create("id", "name", Optional.empty(), "/folder", Optional.empty()));
  }

  void play(int choice) {
    int detail = choice / 100;
    int kind = choice % 100;
    if (kind < 8) {
      submitted.add("turn-" + submitted.size());
      feed(
          new SessionInput.Submit(
              submitted.get(submitted.size() - 1),
              Prompt.of("ask"),
              detail % 4 == 0 ? Budget.none().withTokens(5) : Budget.none()));
    } else if (kind < 10) {
      feed(
          detail % 10 == 0
              ? new SessionInput.Close(detail % 20 == 0)
              : new SessionInput.Abort("stop"));
    } else if (kind < 50 && !owed.isEmpty()) {
      // Mostly answers before timers, so that turns get far.
      List<SessionInput> answers =
          owed.stream().filter(input -> !(input instanceof SessionInput.TimerFired)).toList();
      SessionInput input =
          answers.isEmpty() || detail % 8 == 0
              ? owed.get(detail % owed.size())
              : answers.get(detail % answers.size());
      owed.remove(input);
      feed(input);
    } else if (kind < 60 && !past.isEmpty()) {
      feed(past.get(detail % past.size()));
    } else if (!prompted.isEmpty()) {
      String turn = prompted.get(detail % 9 == 0 ? detail % prompted.size() : prompted.size() - 1);
      feed(new SessionInput.AgentSaid(turn, agentEvent(kind, detail)));
    }
  }

  /** The agent falls silent; every answer and timer that is owed comes in turn. */
  void settle() {
    for (int steps = 0; !owed.isEmpty(); steps++) {
      assertThat(steps).as("steps to settle").isLessThan(1000);
      feed(owed.remove(0));
    }
  }

  private AgentEvent agentEvent(int kind, int detail) {
    ToolCall call =
        ToolCall.of("call-" + detail % 3, List.of(ToolKind.values()).get(detail % 6), "tool")
            .withPaths(List.of("a"));
    return switch (kind % 14) {
      case 0 ->
          new AgentEvent.Ended(
              detail % 2 == 0 ? StopReason.FINISHED : STOPS.get(detail / 2 % STOPS.size()));
      case 1 -> detail % 4 == 0 ? new AgentEvent.Failed("error") : new AgentEvent.KeepAlive();
      case 2, 3 -> new AgentEvent.ToolStarted(call);
      case 4, 5 -> new AgentEvent.ToolEnded(call.id(), detail % 2 == 0, "output " + pieces++);
      case 6 -> new AgentEvent.PermissionRequested("request-" + pieces++, call);
      case 7 -> new AgentEvent.Used(Usage.of(1, 2));
      case 8 -> new AgentEvent.Reasoning("hm");
      default -> new AgentEvent.Text("<" + pieces++ + ">");
    };
  }

  private void feed(SessionInput input) {
    if (input instanceof SessionInput.TimerFired timer
        && timer.alarm() == SessionInput.Alarm.WATCHDOG) {
      now = now.plusSeconds(10);
    }
    Step<SessionState, SessionEvent, SessionEffect> step = machine.next(state, input, now);
    if (input instanceof SessionInput.OfTurn ofTurn) {
      past.add(ofTurn);
      if (delivered.stream().anyMatch(result -> result.turn().equals(ofTurn.turn()))) {
        assertThat(step).as("a stale %s", input).isEqualTo(new Step<>(state, List.of(), List.of()));
      }
    }
    if (input instanceof SessionInput.AgentSaid e
        && e.event() instanceof AgentEvent.Text text
        && state.phase() == Phase.RUNNING
        && state.runningTurn().equals(Optional.of(e.turn()))) {
      said.computeIfAbsent(e.turn(), turn -> new StringBuilder()).append(text.text());
    }
    state = step.state();
    events.addAll(step.events());
    step.effects().forEach(this::perform);
    assertThat(state.queuedTurns()).hasSizeLessThanOrEqualTo(2);
  }

  private void perform(SessionEffect effect) {
    if (effect instanceof SessionEffect.RunBeforeHooks e) {
      owed.add(new SessionInput.Prepared(e.turn(), e.prompt(), List.of(), Optional.empty()));
    } else if (effect instanceof SessionEffect.Connect e) {
      owed.add(
          prompted.isEmpty()
              ? new SessionInput.AgentOpened(e.turn(), "agent", false)
              : new SessionInput.AgentReady(e.turn()));
    } else if (effect instanceof SessionEffect.SendPrompt e) {
      assertThat(prompted).doesNotContain(e.turn());
      prompted.add(e.turn());
    } else if (effect instanceof SessionEffect.LocatePaths e) {
      owed.add(
          new SessionInput.PathsLocated(
              e.turn(), e.requestId(), pieces % 2 == 0 ? List.of() : e.paths()));
    } else if (effect instanceof SessionEffect.AskHost e) {
      owed.add(
          new SessionInput.HostAnswered(
              e.turn(), e.requestId(), pieces % 2 == 0 ? Optional.empty() : Optional.of("no")));
    } else if (effect instanceof SessionEffect.SetTimer e) {
      owed.add(e.input());
    } else if (effect instanceof SessionEffect.Disconnect e) {
      owed.add(new SessionInput.Disconnected(e.turn()));
    } else if (effect instanceof SessionEffect.RunAfterHooks e) {
      owed.add(new SessionInput.Finished(e.result().turn(), List.of()));
    } else if (effect instanceof SessionEffect.Deliver e) {
      delivered.add(e.result());
    }
  }
}
