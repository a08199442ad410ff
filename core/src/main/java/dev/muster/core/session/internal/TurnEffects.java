package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.guard.internal.TurnChecks;
import dev.muster.core.guard.internal.TurnGuard;
import dev.muster.core.internal.Failures;
import dev.muster.core.permission.internal.PathLocator;
import dev.muster.core.permission.spi.PermissionHandler;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEffect;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.time.spi.Scheduler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
  private final Map<String, CompletableFuture<Void>> questions = new LinkedHashMap<>();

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
    this.agent = new AgentLink(engine, options, guard, history, this::hear);
    this.hooks = new HookRunner(engine, options, session, guard, calls);
  }

  private void hear(SessionInput input) {
    if (input instanceof SessionInput.AgentSaid said) {
      calls.saw(said.turn(), said.event());
    }
    machine.accept(input);
  }

  void perform(SessionEffect effect) {
    if (effect instanceof SessionEffect.SetTimer e) {
      setTimer(e);
    } else if (effect instanceof SessionEffect.RunBeforeHooks e) {
      hooks.before(e.turn(), e.prompt()).thenAccept(this::tell);
    } else if (effect instanceof SessionEffect.RunAfterHooks e) {
      withdrawQuestions();
      hooks.after(e.result()).thenAccept(this::tell);
    } else if (effect instanceof SessionEffect.Summarise e) {
      Compactor.summarise(engine, options, history, e.turn()).thenAccept(this::tell);
    } else if (effect instanceof SessionEffect.Connect e) {
      withdrawQuestions();
      agent.connect(e.turn(), e.resumeId());
    } else if (effect instanceof SessionEffect.SendPrompt e) {
      agent.prompt(e.turn(), e.prompt());
    } else if (effect instanceof SessionEffect.Reattach e) {
      hooks.reattached(e.turn());
      agent.reattach(e.turn());
    } else if (effect instanceof SessionEffect.LocatePaths e) {
      locate(e);
    } else if (effect instanceof SessionEffect.AskHost e) {
      ask(e);
    } else if (effect instanceof SessionEffect.AnswerAgent e) {
      withdrawQuestion(e.requestId());
      calls.answered(e.requestId(), e.denial().isEmpty());
      agent.answer(e.turn(), e.requestId(), e.denial());
    } else if (effect instanceof SessionEffect.CancelAgent e) {
      withdrawQuestions();
      agent.cancel(e.turn());
    } else if (effect instanceof SessionEffect.Disconnect e) {
      agent.disconnect().thenRun(() -> tell(new SessionInput.Disconnected(e.turn())));
    } else {
      throw new AssertionError("no driver for " + effect);
    }
  }

  /** Drops a delivered turn's timers. */
  void forget(String turn) {
    cancelTimers(input -> input.turn().equals(turn));
  }

  /** Drops the timers and questions, ends the agent's session and awaits any hook. Never fails. */
  CompletableFuture<Void> stop() {
    cancelTimers(input -> true);
    guard.stopWatching();
    withdrawQuestions();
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

  private void locate(SessionEffect.LocatePaths effect) {
    BlockingCall.start(engine.executor(), () -> PathLocator.outside(guard.folder(), effect.paths()))
        .result()
        .exceptionally(failure -> effect.paths())
        .thenAccept(
            outside ->
                tell(new SessionInput.PathsLocated(effect.turn(), effect.requestId(), outside)));
  }

  private void ask(SessionEffect.AskHost effect) {
    PermissionHandler handler = options.permissionHandler().orElseThrow();
    CompletableFuture<Void> withdrawn = new CompletableFuture<>();
    questions.put(effect.requestId(), withdrawn);
    BlockingCall<CompletionStage<Boolean>> call =
        BlockingCall.start(engine.executor(), () -> handler.ask(options.name(), effect.call()));
    withdrawn.thenRun(
        () -> {
          call.interrupt();
          call.result()
              .thenAccept(
                  answer -> engine.handOver(() -> answer.toCompletableFuture().cancel(false)));
        });
    call.result()
        .thenCompose(Function.identity())
        .thenApply(allow -> allow ? Optional.<String>empty() : Optional.of("the user said no"))
        .exceptionally(
            failure -> Optional.of("the host could not answer: " + Failures.describe(failure)))
        .thenAccept(
            denial ->
                tell(new SessionInput.HostAnswered(effect.turn(), effect.requestId(), denial)));
  }

  private void withdrawQuestion(String requestId) {
    CompletableFuture<Void> question = questions.remove(requestId);
    if (question != null) {
      question.complete(null);
    }
  }

  private void withdrawQuestions() {
    List.copyOf(questions.keySet()).forEach(this::withdrawQuestion);
  }
}
