package dev.muster.orchestration.gate.internal;

import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import dev.muster.orchestration.gate.domain.CheckResult;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A check under way, which gives a result however it behaves. Used on the scheduler. */
public final class RunningCheck {
  /** A stopped command needs a moment to end its processes and hand over its output. */
  private static final Duration GRACE = Duration.ofSeconds(15);

  public static final String STOPPED = "was stopped";

  private final Engine engine;
  private final BlockingCall<CompletionStage<CheckResult>> call;
  private final CompletableFuture<CheckResult> result = new CompletableFuture<>();
  private @Nullable CheckResult stoppedAs;

  public RunningCheck(Engine engine, Duration limit, Callable<CompletionStage<CheckResult>> check) {
    this.engine = engine;
    this.call = BlockingCall.start(engine.executor(), check);
    after(
        limit,
        () ->
            stop(
                CheckResult.fail("timed out after " + Excerpts.duration(limit))
                    .withTrouble(CheckResult.Trouble.TIMED_OUT)));
    call.result()
        .thenCompose(Function.identity())
        .whenCompleteAsync(this::ended, engine.scheduler());
  }

  /** The result of one that is stopped when {@code stopped} completes. Never fails. */
  public static CompletableFuture<CheckResult> start(
      Engine engine,
      Duration limit,
      Callable<CompletionStage<CheckResult>> check,
      CompletableFuture<Void> stopped) {
    RunningCheck running = new RunningCheck(engine, limit, check);
    stopped.thenRun(() -> running.stop(CheckResult.fail(STOPPED)));
    return running.result();
  }

  /** Never fails. */
  public CompletableFuture<CheckResult> result() {
    return result;
  }

  private void stop(CheckResult outcome) {
    if (stoppedAs == null && !result.isDone()) {
      stoppedAs = outcome;
      call.interrupt();
      call.result()
          .thenAccept(
              stage -> engine.runOffScheduler(() -> stage.toCompletableFuture().cancel(false)));
      after(GRACE, () -> result.complete(outcome));
    }
  }

  private void ended(@Nullable CheckResult found, @Nullable Throwable failure) {
    if (stoppedAs != null) {
      CheckResult stopped = stoppedAs.withOutput(found == null ? "" : found.output());
      result.complete(
          Optional.ofNullable(found)
              .flatMap(CheckResult::usage)
              .map(stopped::withUsage)
              .orElse(stopped));
    } else if (found == null) {
      result.complete(
          CheckResult.fail(
              failure == null
                  ? "gave no result"
                  : "could not be checked: " + Failures.describe(failure)));
    } else {
      result.complete(found);
    }
  }

  private void after(Duration delay, Runnable task) {
    Scheduler.Timer timer = engine.afterUptime(delay, task);
    result.thenRun(timer::cancel);
  }
}
