package dev.muster.harness;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentQuestion;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.PlanEntry;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** jqwik generators for what agents say and do, and for what goes wrong. You supply jqwik 1.9. */
@SuppressWarnings("exports") // To require jqwik transitively would force it on every user.
public final class Generators {
  private Generators() {}

  /** Any kind of event, the last ones of a turn included. */
  public static Arbitrary<AgentEvent> agentEvents() {
    return Arbitraries.oneOf(List.of(midTurnEvents(), lastEvents()));
  }

  /** Events that do not end a turn. Their few ids collide, so that tools end twice or unstarted. */
  public static Arbitrary<AgentEvent> midTurnEvents() {
    Arbitrary<Boolean> flags = Arbitraries.of(true, false);
    return Arbitraries.oneOf(
        List.<Arbitrary<? extends AgentEvent>>of(
            texts().map(AgentEvent.Text::new),
            texts().map(AgentEvent.Reasoning::new),
            toolCalls().map(AgentEvent.ToolStarted::new),
            Combinators.combine(ids(), flags, texts()).as(AgentEvent.ToolEnded::new),
            Combinators.combine(ids(), toolCalls()).as(AgentEvent.PermissionRequested::new),
            Arbitraries.longs().between(0, 1000).map(n -> new AgentEvent.Used(Usage.of(n, n))),
            Combinators.combine(ids(), texts()).as(AgentEvent.ToolOutput::new),
            Combinators.combine(ids(), texts().map(AgentQuestion::of))
                .as(AgentEvent.QuestionAsked::new),
            ids().map(AgentEvent.RequestWithdrawn::new),
            statuses(),
            Arbitraries.just(new AgentEvent.Progress()),
            Arbitraries.just(new AgentEvent.KeepAlive())));
  }

  private static Arbitrary<AgentEvent> statuses() {
    List<AgentSetting.Choice> models =
        List.of(AgentSetting.Choice.of("a"), AgentSetting.Choice.of("b"));
    return Arbitraries.oneOf(
        List.<Arbitrary<? extends AgentEvent>>of(
            texts()
                .map(
                    text ->
                        new AgentEvent.Plan(
                            List.of(new PlanEntry(text, PlanEntry.Status.PENDING)))),
            ids().map(name -> new AgentEvent.Commands(List.of(new AgentCommand(name, "", "")))),
            ids()
                .map(
                    value ->
                        new AgentEvent.Settings(
                            List.of(
                                new AgentSetting(
                                    "model", "Model", AgentSetting.Kind.MODEL, value, models)))),
            Arbitraries.longs().between(0, 1000).map(used -> new AgentEvent.ContextUse(used, 1000)),
            texts().map(AgentEvent.Title::new)));
  }

  /** Events that end a turn. */
  public static Arbitrary<AgentEvent> lastEvents() {
    return Arbitraries.oneOf(
        List.<Arbitrary<? extends AgentEvent>>of(
            Arbitraries.of(StopReason.class).map(AgentEvent.Ended::new),
            Arbitraries.of(true, false).map(passing -> new AgentEvent.Failed("error", passing))));
  }

  /**
   * One turn of a scripted agent: events, pauses of up to 15 minutes and permission requests, then
   * an ending that may be a death, a hang or an endless stream. It may ignore a cancel. It touches
   * no file.
   */
  public static Arbitrary<Script> scripts() {
    Arbitrary<UnaryOperator<Script>> steps =
        Arbitraries.oneOf(
            List.of(
                midTurnEvents().map(event -> step(script -> script.emit(event))),
                Arbitraries.integers()
                    .between(0, 900)
                    .map(seconds -> step(script -> script.pause(Duration.ofSeconds(seconds)))),
                toolCalls()
                    .map(call -> step(s -> s.ask(call, Script.says("yes"), Script.empty())))));
    Arbitrary<UnaryOperator<Script>> endings =
        Arbitraries.oneOf(
            List.of(
                lastEvents().map(event -> step(script -> script.emit(event))),
                Arbitraries.of(
                    List.of(
                        step(script -> script.die("killed")),
                        step(Script::hang),
                        step(script -> script.forever(Duration.ofMinutes(1), Script.says(".")))))));
    return Combinators.combine(steps.list().ofMaxSize(12), endings, Arbitraries.of(false, true))
        .as(
            (body, ending, ignoresCancel) -> {
              Script script = Script.empty();
              for (UnaryOperator<Script> step : body) {
                script = step.apply(script);
              }
              return ending.apply(ignoresCancel ? script.ignoringCancel() : script);
            });
  }

  /** Actions that cause or prepare a fault. */
  private static Arbitrary<Action> faults() {
    return actions(
        Action.Kind.DROP,
        Action.Kind.DELAY,
        Action.Kind.DELIVER,
        Action.Kind.REPEAT,
        Action.Kind.MISBEHAVE,
        Action.Kind.SPOIL_APPEND,
        Action.Kind.JUMP_CLOCK,
        Action.Kind.SLEEP,
        Action.Kind.CRASH);
  }

  /**
   * Schedules for {@link Simulator#replay}: ordinary work, with faults among it. Events are
   * dropped, delayed and repeated, appends fail, the clock jumps and the host crashes.
   */
  public static Arbitrary<Schedule> schedules(Scenario scenario) {
    Arbitrary<Action> work =
        actions(Action.Kind.BEGIN, Action.Kind.SAY, Action.Kind.WORK, Action.Kind.FINISH);
    Arbitrary<Action> any =
        Arbitraries.oneOf(List.of(work, actions(Action.Kind.values()), faults()));
    return Combinators.combine(Arbitraries.longs(), any.list().ofMaxSize(150))
        .as((seed, actions) -> new Schedule(scenario, seed, actions));
  }

  private static Arbitrary<Action> actions(Action.Kind... kinds) {
    return Combinators.combine(
            Arbitraries.of(kinds),
            Arbitraries.integers().between(0, 719),
            Arbitraries.of(Action.SETTLE, 0, 1, 2, 3, 5, 8))
        .as(Action::new);
  }

  private static UnaryOperator<Script> step(UnaryOperator<Script> step) {
    return step;
  }

  private static Arbitrary<ToolCall> toolCalls() {
    return Combinators.combine(ids(), Arbitraries.of(ToolKind.class), texts()).as(ToolCall::of);
  }

  private static Arbitrary<String> ids() {
    return Arbitraries.of("a", "b", "c");
  }

  private static Arbitrary<String> texts() {
    return Arbitraries.strings().ofMaxLength(12);
  }
}
