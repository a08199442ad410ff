package dev.muster.core.session.internal;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.guard.internal.EditCheck.Findings;
import dev.muster.core.guard.internal.TurnGuard;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.machine.internal.Immutable;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionInput;
import dev.muster.core.session.domain.SessionInput.Prepared;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Calls a session's hooks one at a time, each within its time limit. The guard comes between them
 * and the agent, so that what they write is not taken for the agent's. Its futures never fail.
 */
final class HookRunner {
  private final Engine engine;
  private final SessionOptions options;
  private final String session;
  private final TurnGuard guard;
  private final ReportedCalls calls;

  /** The latest turn in which each hook failed to take the end of a tool call. */
  private final Map<TurnHook, String> failedIn = new ConcurrentHashMap<>();

  /** A turn can be aborted during its first hooks, and its last ones must not overtake them. */
  private CompletableFuture<?> lastCall = CompletableFuture.allOf();

  /** The turn whose first hooks have been called, and whose last have not. */
  private @Nullable String openTurn;

  private volatile CompletableFuture<TurnHook.Context> agentStopped = new CompletableFuture<>();

  HookRunner(
      Engine engine, SessionOptions options, String session, TurnGuard guard, ReportedCalls calls) {
    this.calls = calls;
    this.guard = guard;
    this.engine = engine;
    this.options = options;
    this.session = session;
  }

  private record Context(
      String session,
      String name,
      String turn,
      Path folder,
      List<ToolCall> toolCalls,
      CompletionStage<TurnHook.Context> agentStopped)
      implements TurnHook.Context {}

  /**
   * Gives up on any open turn once its agent has stopped. Completes when that and the hooks called
   * so far have returned, or used up their time.
   */
  CompletableFuture<?> abandon(CompletableFuture<Void> agentStopped) {
    String turn = openTurn;
    openTurn = null;
    lastCall = CompletableFuture.allOf(lastCall, agentStopped);
    if (turn != null) {
      lastCall = guard.abandon(turn, lastCall);
      notifyHooks(hook -> hook.abandoned(context(turn)));
    }
    return lastCall;
  }

  private void begin(String turn) {
    openTurn = turn;
    agentStopped = new CompletableFuture<>();
    calls.begin(turn);
  }

  void reattached(String turn) {
    begin(turn);
    notifyHooks(hook -> hook.reattached(context(turn)));
  }

  void toolEnded(String turn, ToolCall call) {
    if (turn.equals(openTurn)) {
      for (TurnHook hook : options.hooks()) {
        lastCall = lastCall.thenCompose(done -> toolEnded(hook, turn, call));
      }
    }
  }

  /** A hook that hangs would else hold up the turn's result once for each call. */
  private CompletableFuture<?> toolEnded(TurnHook hook, String turn, ToolCall call) {
    return turn.equals(failedIn.get(hook))
        ? CompletableFuture.allOf()
        : call(() -> hook.toolEnded(context(turn), call))
            .exceptionally(
                failure -> {
                  failedIn.put(hook, turn);
                  return null;
                });
  }

  /** Calls each hook in order, and ignores its failure. */
  private void notifyHooks(Function<TurnHook, CompletionStage<Void>> method) {
    for (TurnHook hook : options.hooks()) {
      lastCall =
          lastCall.thenCompose(done -> Futures.allSettled(List.of(call(() -> method.apply(hook)))));
    }
  }

  CompletableFuture<Prepared> before(String turn, Prompt prompt) {
    begin(turn);
    CompletableFuture<Prepared> chain =
        lastCall.thenApply(done -> new Prepared(turn, prompt, List.of(), Optional.empty()));
    for (TurnHook hook : options.hooks()) {
      chain = unlessFailed(chain, soFar -> before(hook, soFar));
    }
    chain = unlessFailed(chain, this::startGuard);
    lastCall = chain;
    return chain;
  }

  private static CompletableFuture<Prepared> unlessFailed(
      CompletableFuture<Prepared> chain, Function<Prepared, CompletableFuture<Prepared>> next) {
    return chain.thenCompose(
        soFar -> soFar.failure().isPresent() ? completedFuture(soFar) : next.apply(soFar));
  }

  private CompletableFuture<Prepared> startGuard(Prepared soFar) {
    return guard
        .before(soFar.turn())
        .thenApply(failure -> new Prepared(soFar.turn(), soFar.prompt(), soFar.notices(), failure));
  }

  private CompletableFuture<Prepared> before(TurnHook hook, Prepared soFar) {
    String turn = soFar.turn();
    List<String> notices = soFar.notices();
    // If the hook cannot even say whether it is required, it is taken to be.
    AtomicBoolean required = new AtomicBoolean(true);
    return call(() -> {
          required.set(hook.required());
          return hook.before(context(turn), soFar.prompt());
        })
        .thenApply(prompt -> requireNonNull(prompt, "the hook gave no prompt"))
        .thenApply(prompt -> new Prepared(turn, prompt, notices, Optional.empty()))
        .exceptionally(
            failure -> {
              String problem = "a hook failed before the turn: " + Failures.describe(failure);
              return required.get()
                  ? new Prepared(turn, soFar.prompt(), notices, Optional.of(problem))
                  : new Prepared(
                      turn, soFar.prompt(), Immutable.plus(notices, problem), Optional.empty());
            });
  }

  CompletableFuture<SessionInput.Finished> after(TurnResult result) {
    openTurn = null;
    CompletableFuture<Findings> checked = guard.after(result.turn(), lastCall);
    CompletableFuture<TurnHook.Context> stopped = agentStopped;
    checked.thenRunAsync(() -> stopped.complete(context(result.turn())), engine::runOffScheduler);
    CompletableFuture<List<String>> chain = checked.thenApply(Findings::notices);
    for (TurnHook hook : options.hooks()) {
      chain =
          chain.thenCompose(
              notices ->
                  call(() -> hook.after(context(result.turn()), result))
                      .thenApply(done -> notices)
                      .exceptionally(
                          failure ->
                              Immutable.plus(
                                  notices,
                                  "a hook failed after the turn: " + Failures.describe(failure))));
    }
    lastCall = chain;
    return chain.thenCombine(
        checked,
        (notices, found) -> new SessionInput.Finished(result.turn(), notices, found.takenBack()));
  }

  private <T> CompletableFuture<T> call(Callable<CompletionStage<T>> hook) {
    BlockingCall<CompletionStage<T>> call = BlockingCall.start(engine.executor(), hook);
    return engine
        .within(options.limits().hook(), "it", () -> call.result().thenCompose(Function.identity()))
        .whenComplete(
            (value, failure) -> {
              call.interrupt();
              if (failure != null) {
                call.result()
                    .thenAccept(
                        stage ->
                            engine.runOffScheduler(
                                () -> stage.toCompletableFuture().cancel(false)));
              }
            });
  }

  private Context context(String turn) {
    return new Context(
        session,
        options.name(),
        turn,
        options.folder(),
        calls.all(),
        agentStopped.minimalCompletionStage());
  }
}
