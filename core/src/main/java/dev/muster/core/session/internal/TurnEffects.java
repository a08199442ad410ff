package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.guard.internal.TurnGuard;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEffect;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.spi.Summariser;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.core.turn.domain.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Performs the effects that a turn needs, and feeds back how they went. Runs on the scheduler. */
final class TurnEffects {
  private final Engine engine;
  private final SessionOptions options;
  private final Consumer<SessionInput> machine;
  private final TurnGuard guard;
  private final AgentLink agent;
  private final HookRunner hooks;
  private final ReportedCalls calls = new ReportedCalls();
  private final HistoryReader history;
  private final Map<SessionInput.TimerFired, Scheduler.Timer> timers = new LinkedHashMap<>();
  private final HostQuestions host;

  TurnEffects(
      Engine engine,
      SessionOptions options,
      TurnChecks checks,
      String session,
      HistoryReader history,
      Consumer<SessionInput> machine) {
    this.engine = engine;
    this.options = options;
    this.machine = machine;
    this.history = history;
    this.guard = new TurnGuard(engine, options.folder(), checks);
    this.agent = new AgentLink(engine, options, guard, history, this::fromAgent);
    this.hooks = new HookRunner(engine, options, session, guard, calls);
    this.host = new HostQuestions(engine, options, this::tell);
  }

  private void fromAgent(SessionInput input) {
    if (input instanceof SessionInput.AgentSaid said) {
      calls.record(said.turn(), said.event()).ifPresent(call -> hooks.toolEnded(said.turn(), call));
    }
    machine.accept(input);
  }

  void perform(SessionEffect effect) {
    if (effect instanceof SessionEffect.SetTimer e) {
      setTimer(e);
    } else if (effect instanceof SessionEffect.RunBeforeHooks e) {
      hooks.before(e.turn(), e.prompt()).thenAccept(this::tell);
    } else if (effect instanceof SessionEffect.RunAfterHooks e) {
      host.withdrawAll();
      hooks.after(e.result()).thenAccept(this::tell);
    } else if (effect instanceof SessionEffect.Summarise e) {
      summarise(e.turn()).thenAccept(this::tell);
    } else if (effect instanceof SessionEffect.Connect e) {
      host.withdrawAll();
      agent.connect(e);
    } else if (effect instanceof SessionEffect.Configure e) {
      agent.configure(e);
    } else if (effect instanceof SessionEffect.ContinueTurn e) {
      agent.continueTurn(e.turn(), e.prompt());
    } else if (effect instanceof SessionEffect.Steer e) {
      agent.steer(e.turn(), e.message());
    } else if (effect instanceof SessionEffect.SendPrompt e) {
      agent.prompt(e.turn(), e.prompt());
    } else if (effect instanceof SessionEffect.Reattach e) {
      hooks.reattached(e.turn());
      agent.reattach(e.turn());
    } else if (effect instanceof SessionEffect.LocatePaths e) {
      locate(e);
    } else if (effect instanceof SessionEffect.AskHost e) {
      host.ask(e);
    } else if (effect instanceof SessionEffect.AskUser e) {
      host.ask(e);
    } else if (effect instanceof SessionEffect.Reply e) {
      host.withdraw(e.requestId());
      agent.reply(e);
    } else if (effect instanceof SessionEffect.AnswerAgent e) {
      host.withdraw(e.requestId());
      calls.answered(e.requestId(), e.denial().isEmpty());
      agent.answer(e);
    } else if (effect instanceof SessionEffect.KeepChanges e) {
      guard.keepChanges(e.turn());
    } else if (effect instanceof SessionEffect.CancelAgent e) {
      host.withdrawAll();
      agent.cancel(e.turn());
    } else if (effect instanceof SessionEffect.Disconnect e) {
      agent.disconnect().thenRun(() -> tell(new SessionInput.Disconnected(e.turn())));
    } else {
      throw new AssertionError("no driver for " + effect);
    }
  }

  /** As {@link AgentLink#open}. */
  CompletableFuture<?> open(SessionEffect.OpenAgent effect, long before) {
    return agent.open(effect, before);
  }

  /** Drops a delivered turn's timers. */
  void forget(String turn) {
    cancelTimers(input -> input.turn().equals(turn));
  }

  /** Drops the timers and requests, ends the agent's session and awaits any hook. Never fails. */
  CompletableFuture<Void> stop() {
    cancelTimers(input -> true);
    guard.stopWatching();
    host.withdrawAll();
    return CompletableFuture.allOf(hooks.abandon(agent.disconnect()));
  }

  private void tell(SessionInput input) {
    engine.scheduler().execute(() -> machine.accept(input));
  }

  private void setTimer(SessionEffect.SetTimer effect) {
    Runnable fire =
        () -> {
          timers.remove(effect.input());
          machine.accept(effect.input());
        };
    cancelTimers(effect.input()::equals);
    timers.put(effect.input(), engine.afterUptime(effect.delay(), fire));
  }

  private void cancelTimers(Predicate<SessionInput.TimerFired> which) {
    for (SessionInput.TimerFired input : timers.keySet().stream().filter(which).toList()) {
      requireNonNull(timers.remove(input)).cancel();
    }
  }

  /** Never fails. */
  private CompletableFuture<SessionInput> summarise(String turn) {
    Summariser summariser = options.summariser().orElseThrow();
    CompletableFuture<BlockingCall<CompletionStage<String>>> call =
        Futures.<List<Message>>guard(
                () -> history.sinceSummary(Long.MAX_VALUE, HistoryReader.SUMMARY_INPUT))
            .thenApply(
                messages ->
                    BlockingCall.start(engine.executor(), () -> summariser.summarise(messages)));
    return engine
        .within(
            options.limits().summary(),
            "it",
            () -> call.thenCompose(BlockingCall::result).thenCompose(Function.identity()))
        .whenComplete((summary, failure) -> call.thenAccept(BlockingCall::interrupt))
        .<SessionInput>thenApply(
            summary ->
                new SessionInput.Summarised(
                    turn, requireNonNull(summary, "the summariser gave no text")))
        .exceptionally(failure -> new SessionInput.SummaryFailed(turn, Failures.describe(failure)));
  }

  private void locate(SessionEffect.LocatePaths effect) {
    engine
        .blocking(() -> PathLocator.outside(guard.folder(), effect.paths()))
        .exceptionally(failure -> effect.paths())
        .thenAccept(
            outside ->
                tell(new SessionInput.PathsLocated(effect.turn(), effect.requestId(), outside)));
  }
}
