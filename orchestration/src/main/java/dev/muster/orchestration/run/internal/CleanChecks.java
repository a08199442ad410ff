package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Retries;
import dev.muster.core.internal.Futures;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.internal.CommandGate;
import dev.muster.orchestration.gate.internal.RunningCheck;
import dev.muster.orchestration.run.domain.RunEffect.CheckGate.CleanCheckout;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.domain.Snapshot;
import dev.muster.orchestration.workspace.spi.CleanWorkspace;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Sets up a run's clean checkout, and runs gates there. One thing happens there at a time, in the
 * order asked for. Used on the scheduler.
 */
final class CleanChecks {
  private static final CheckResult STOPPED = CheckResult.fail(RunningCheck.STOPPED);

  private final Engine engine;
  private final List<RunSpec.Check> setup;
  private final List<RunSpec.Check> gates;
  private final CleanWorkspace workspace;
  private final CompletableFuture<Void> preparationStopped = new CompletableFuture<>();

  /** Completes when all that was asked for so far has ended. Never fails. */
  private CompletableFuture<Void> idle = CompletableFuture.allOf();

  private boolean begun;

  /** What the folder holds, and the gate that last ran there to its end. */
  private volatile Optional<Map.Entry<CleanCheckout, Integer>> last = Optional.empty();

  /** Whether the next setup may find what the last one installed. */
  private volatile boolean hasBeenSetUp;

  private volatile boolean setupTimedOut;

  CleanChecks(Engine engine, RunSpec spec, CleanWorkspace workspace) {
    this.engine = engine;
    this.setup = spec.setup();
    this.gates = spec.gates();
    this.workspace = workspace;
  }

  /** Gets ahead with the first setup. If that fails, the first gate finds out for itself. */
  void prepare(Snapshot save) {
    if (!begun && !preparationStopped.isDone()) {
      queue(() -> setUp(save, preparationStopped));
    }
  }

  /** Completes when no setup command runs here, so that one may run elsewhere. */
  CompletableFuture<Void> makeWay() {
    if (begun) {
      preparationStopped.complete(null);
    }
    return idle;
  }

  /**
   * Runs a gate after the commands that come before it, as in the workspace, since it may use what
   * they build. Nothing else that a gate has done stays.
   *
   * @param start starts the gate of an index in a folder, and its time limit with it
   */
  CompletableFuture<CheckResult> check(
      CleanCheckout clean,
      int gate,
      BiFunction<Integer, Path, CompletableFuture<CheckResult>> start,
      CompletableFuture<Void> stopped) {
    stopped.thenRun(() -> preparationStopped.complete(null));
    return queue(
        () -> {
          boolean follows = last.equals(Optional.of(Map.entry(clean, gate - 1)));
          last = Optional.empty();
          return (follows
                  ? completedFuture(CheckResult.pass())
                  : readyFor(clean, gate, start, stopped))
              .thenComposeAsync(
                  ready ->
                      ready.passed()
                          ? start
                              .apply(gate, workspace.folder())
                              .whenComplete(
                                  (result, failure) ->
                                      last =
                                          Optional.of(Map.entry(clean, gate))
                                              .filter(any -> failure == null && !stopped.isDone()))
                          : completedFuture(ready),
                  engine.scheduler())
              .thenCompose(this::masked);
        });
  }

  /** How the earlier commands go is no part of this gate's result: each has runs of its own. */
  private CompletableFuture<CheckResult> readyFor(
      CleanCheckout clean,
      int gate,
      BiFunction<Integer, Path, CompletableFuture<CheckResult>> start,
      CompletableFuture<Void> stopped) {
    CompletableFuture<CheckResult> ready =
        Retries.run(engine, stopped, () -> ready(clean, stopped))
            .exceptionallyCompose(
                failure ->
                    stopped.isDone()
                        ? completedFuture(STOPPED)
                        : CompletableFuture.failedFuture(failure));
    for (int earlier : IntStream.range(0, gate).filter(one -> gates.get(one).shell()).toArray()) {
      ready =
          ready.thenComposeAsync(
              so ->
                  so.passed() && !stopped.isDone()
                      ? start.apply(earlier, workspace.folder()).thenApply(any -> so)
                      : completedFuture(so),
              engine.scheduler());
    }
    return ready;
  }

  /** Output that cannot be masked is better not shown. */
  private CompletableFuture<CheckResult> masked(CheckResult result) {
    return engine
        .blocking(() -> workspace.mask(result.output()))
        .exceptionally(failure -> "")
        .thenApply(result::withOutput);
  }

  private CompletableFuture<CheckResult> ready(
      CleanCheckout clean, CompletableFuture<Void> stopped) {
    return setUp(clean.snapshot(), stopped)
        .thenCompose(result -> result.passed() ? rebuild(clean, stopped) : completedFuture(result))
        .thenCompose(
            result ->
                result.passed()
                    ? passing(() -> workspace.putBack(clean.restored(), clean.allowed()), stopped)
                    : completedFuture(result));
  }

  /**
   * Runs the setup again where the edits may have shaped what it made. The old configuration may
   * not agree with today's lock files, so the work's is tried next. The setup has just passed on
   * the work, so if that fails too, the old tests do not build on it.
   */
  private CompletableFuture<CheckResult> rebuild(
      CleanCheckout clean, CompletableFuture<Void> stopped) {
    return rebuild(clean, true, CheckResult.pass(), stopped)
        .thenCompose(
            result ->
                result.passed() || setupTimedOut || stopped.isDone()
                    ? completedFuture(result)
                    : rebuild(clean, false, result, stopped))
        .thenApply(
            result ->
                result.passed() || setupTimedOut
                    ? result
                    : CheckResult.fail(result.summary()).withOutput(result.output()));
  }

  private CompletableFuture<CheckResult> rebuild(
      CleanCheckout clean,
      boolean withConfiguration,
      CheckResult otherwise,
      CompletableFuture<Void> stopped) {
    return blocking(
            () ->
                workspace.putBackBeforeSetup(clean.restored(), clean.allowed(), withConfiguration),
            stopped)
        .thenComposeAsync(
            due -> due ? runSetup(0, stopped) : completedFuture(otherwise), engine.scheduler());
  }

  private CompletableFuture<CheckResult> setUp(Snapshot save, CompletableFuture<Void> stopped) {
    boolean reused = hasBeenSetUp;
    return setUpOnce(save, stopped)
        .thenCompose(
            result ->
                // A command such as 'mkdir build' cannot run twice, and failing empties the folder.
                reused && !result.passed() && !setupTimedOut && !stopped.isDone()
                    ? setUpOnce(save, stopped)
                    : completedFuture(result));
  }

  private CompletableFuture<CheckResult> setUpOnce(Snapshot save, CompletableFuture<Void> stopped) {
    return blocking(() -> workspace.checkOut(save), stopped)
        .thenComposeAsync(
            due -> due ? runSetup(0, stopped) : completedFuture(CheckResult.pass()),
            engine.scheduler());
  }

  private CompletableFuture<CheckResult> runSetup(int next, CompletableFuture<Void> stopped) {
    hasBeenSetUp = next == setup.size();
    if (next == setup.size()) {
      return passing(workspace::afterSetup, stopped);
    }
    RunSpec.Check command = setup.get(next);
    Path folder = workspace.folder();
    return RunningCheck.start(
            engine,
            command.timeLimit(),
            () ->
                completedFuture(CommandGate.run(command.name(), folder, engine.privateVariables())),
            stopped)
        .thenComposeAsync(
            result -> {
              setupTimedOut = result.trouble().equals(Optional.of(CheckResult.Trouble.TIMED_OUT));
              return result.passed()
                  ? runSetup(next + 1, stopped)
                  : completedFuture(stopped.isDone() ? STOPPED : setupFailed(command, result));
            },
            engine.scheduler());
  }

  private static CheckResult setupFailed(RunSpec.Check command, CheckResult result) {
    return CheckResult.fail(
            "could not run, since the setup command '" + command.label() + "' " + result.summary())
        .withOutput(result.output())
        .withTrouble(CheckResult.Trouble.SETUP_FAILED);
  }

  private CompletableFuture<CheckResult> passing(Runnable work, CompletableFuture<Void> stopped) {
    return blocking(
        () -> {
          work.run();
          return CheckResult.pass();
        },
        stopped);
  }

  private <T> CompletableFuture<T> blocking(Callable<T> work, CompletableFuture<Void> stopped) {
    BlockingCall<T> call = BlockingCall.start(engine.executor(), work);
    stopped.thenRun(call::interrupt);
    return call.result();
  }

  private CompletableFuture<CheckResult> queue(Supplier<CompletableFuture<CheckResult>> work) {
    begun = true;
    CompletableFuture<CheckResult> result =
        idle.thenComposeAsync(free -> work.get(), engine.scheduler());
    idle = Futures.allSettled(List.of(result));
    return result;
  }

  /** Ends what runs there, and removes it. Never fails. */
  CompletableFuture<Void> close() {
    preparationStopped.complete(null);
    return Futures.allSettled(
        List.of(idle.thenRunAsync(workspace::remove, engine::runOffScheduler)));
  }
}
