package dev.muster.harness;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionEffect;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionInput.TimerFired;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.session.domain.SessionMachine;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** One session's machine, given inputs of every kind at random, whatever it is waiting for. */
final class SessionWalk {
  private static final SessionLimits LIMITS =
      SessionLimits.builder()
          .idle(Duration.ofSeconds(10))
          .afterRestart(Duration.ofSeconds(10))
          .compactAfter(1)
          .build();

  private final Random random;
  private final Diagram diagram;
  private final SessionMachine machine;
  private final List<TimerFired> timers = new ArrayList<>();
  private SessionState state = SessionState.initial();
  private SessionState folded = SessionState.initial();
  private Instant now = Instant.EPOCH;
  private String turn = "none";
  private int turns;

  SessionWalk(Random random, Diagram diagram) {
    this.random = random;
    this.diagram = diagram;
    PermissionPolicy policy = random.nextBoolean() ? PermissionPolicy.ASK : PermissionPolicy.EDITS;
    SessionMachine plain =
        random.nextInt(4) == 0
            ? SessionMachine.member(LIMITS, policy)
            : SessionMachine.solo(LIMITS, policy);
    this.machine = random.nextBoolean() ? plain.compacting() : plain;
  }

  void walk() {
    take(new SessionInput.Create("s", "s", Optional.empty(), "/", Optional.empty()));
    for (int i = 0; i < 300 && state.phase() != SessionState.Phase.SHUT_DOWN; i++) {
      take(next());
    }
  }

  private SessionInput next() {
    return switch (random.nextInt(100)) {
      case 0 -> new SessionInput.Close(random.nextBoolean());
      case 1 -> new SessionInput.Abort("stop");
      case 2 -> new SessionInput.StoreFailed("full");
      case 3, 4 -> {
        state = folded;
        yield new SessionInput.Restart(random.nextBoolean());
      }
      case 5 -> new SessionInput.AgentBroke(turn, "broke");
      case 6 -> new SessionInput.Spawned(new ProcessId(1, "", ""));
      case 7 -> {
        if (random.nextBoolean()) {
          state = folded;
          take(new SessionInput.Restart(true));
          take(new SessionInput.AgentOpened(turn, "agent", true));
        }
        yield new SessionInput.TurnLost(turn);
      }
      case 8 -> new SessionInput.Rewind(new SessionEvent.Rewound("r", "", 1, 0), Optional.of(turn));
      case 9, 10, 11, 12, 13, 14 -> ofAChat();
      default -> random.nextInt(3) == 0 && !timers.isEmpty() ? timer() : ordinary();
    };
  }

  private SessionInput ofAChat() {
    return switch (random.nextInt(13)) {
      case 0, 11, 12 -> new SessionInput.Request("q", new SessionEvent.QueueHeld(List.of()));
      case 1 -> new SessionInput.Request("q", new SessionEvent.QueueReleased(List.of()));
      case 2, 3, 4 -> {
        take(new SessionInput.Request("q", new SessionEvent.NoticeTold("", "", "mind")));
        yield new SessionInput.Steered(turn, random.nextBoolean());
      }
      case 5 -> new SessionInput.Open("q", Optional.empty());
      case 6 -> new SessionInput.Opened("q", Optional.empty());
      case 7 -> new SessionInput.Configured("", "mode", Optional.of("no"));
      case 8 -> new SessionInput.AgentReported(new AgentEvent.Title("title"));
      case 9 -> said(new AgentEvent.QuestionAsked("q", AgentQuestion.of("which?")));
      default -> {
        take(said(new AgentEvent.QuestionAsked("q", AgentQuestion.of("which?"))));
        yield new SessionInput.UserReplied(turn, "q", Optional.empty());
      }
    };
  }

  private SessionInput timer() {
    now = now.plusSeconds(10);
    return timers.remove(random.nextInt(timers.size()));
  }

  private SessionInput ordinary() {
    Prompt prompt = Prompt.of("go");
    ToolCall edit = ToolCall.of("c", ToolKind.EDIT, "edit").withPaths(List.of("file"));
    Budget budget = Budget.none().withTokens(1).withTime(Duration.ofSeconds(20));
    return switch (random.nextInt(17)) {
      case 0 -> new SessionInput.Submit("t" + ++turns, prompt, budget);
      case 1, 2 -> new SessionInput.Prepared(turn, prompt, List.of(), Optional.empty());
      case 3 -> new SessionInput.Prepared(turn, prompt, List.of(), Optional.of("no"));
      case 4 -> new SessionInput.AgentReady(turn, true);
      case 5, 6 -> new SessionInput.AgentOpened(turn, "agent", random.nextBoolean());
      case 7 -> said(new AgentEvent.PermissionRequested("r", edit));
      case 8 -> said(new AgentEvent.Ended(StopReason.FINISHED));
      case 9 -> said(new AgentEvent.Failed("busy", true));
      case 10 ->
          said(
              random.nextBoolean()
                  ? new AgentEvent.Text("a")
                  : new AgentEvent.Used(Usage.of(1, 1)));
      case 11 -> new SessionInput.PathsLocated(turn, "r", List.of());
      case 12 -> new SessionInput.HostAnswered(turn, "r", Optional.empty());
      case 13 -> new SessionInput.Disconnected(turn);
      case 14 -> new SessionInput.Summarised(turn, random.nextBoolean() ? "summary" : "");
      case 15 -> new SessionInput.SummaryFailed(turn, "no");
      default -> new SessionInput.Finished(turn, List.of());
    };
  }

  private SessionInput said(AgentEvent event) {
    return new SessionInput.AgentSaid(turn, event);
  }

  private void take(SessionInput input) {
    Step<SessionState, SessionEvent, SessionEffect> step = machine.next(state, input, now);
    for (SessionEvent event : step.events()) {
      folded = folded.apply(event);
      if (event instanceof SessionEvent.TurnStarted started) {
        turn = started.turn();
        timers.clear();
      }
    }
    for (SessionEffect effect : step.effects()) {
      if (effect instanceof SessionEffect.SetTimer timer) {
        timers.add(timer.input());
      }
    }
    if (!step.events().isEmpty() || !step.effects().isEmpty()) {
      diagram.tookEffect(input);
    }
    if (step.state().phase() != state.phase()) {
      String label =
          input instanceof TimerFired fired
              ? fired.alarm() + " timer"
              : input.getClass().getSimpleName();
      diagram.edge(state.phase().name(), step.state().phase().name(), label);
    }
    state = step.state();
  }
}
