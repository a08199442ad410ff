package dev.muster.core.guard.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Retries;
import dev.muster.core.guard.internal.EditCheck.Findings;
import dev.muster.core.internal.Failures;
import dev.muster.core.time.spi.Scheduler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one session's {@link TurnChecks} as its turns go by. Used on the scheduler. */
public final class TurnGuard {
  private static final Logger LOG = LoggerFactory.getLogger(TurnGuard.class);
  static final Duration CHECK_INTERVAL = Duration.ofSeconds(2);

  private final Engine engine;
  private final TurnChecks checks;
  private volatile Path folder;
  private CallLog calls = new CallLog(Instant.now());
  private int inspected;
  private String keptTurn = "";
  private Scheduler.@Nullable Timer timer;

  /** What the turn's calls were found to have edited in the user's checkout. */
  private CompletableFuture<List<String>> outside = completedFuture(List.of());

  public TurnGuard(Engine engine, Path folder, TurnChecks checks) {
    this.engine = engine;
    this.folder = folder;
    this.checks = checks;
  }

  /** Where the agent works, which is known once a turn has been prepared. */
  public Path folder() {
    return folder;
  }

  /** Gives why the turn must not go on, if so. May be called on any thread, and never fails. */
  public CompletableFuture<Optional<String>> before(String turn) {
    return checks
        .edits()
        .map(
            check ->
                Retries.run(
                        engine,
                        new CompletableFuture<>(),
                        () -> engine.blocking(() -> check.before(turn)))
                    .thenAccept(prepared -> folder = prepared))
        .orElseGet(CompletableFuture::allOf)
        .thenApply(done -> Optional.<String>empty())
        .exceptionally(
            failure ->
                Optional.of(
                    "the turn may not edit, and its files could not be noted beforehand: "
                        + Failures.describe(failure)));
  }

  /**
   * Begins to follow an attempt at a turn, as its agent is about to be prompted. An earlier attempt
   * made no call that can have changed a file.
   *
   * @param stop is told of edits in the user's checkout
   */
  public void watch(String turn, Consumer<List<String>> stop) {
    stopWatching();
    calls = new CallLog(Instant.now());
    inspected = 0;
    outside = completedFuture(List.of());
    if (!checks.equals(TurnChecks.NONE)) {
      scheduleCheck(turn, stop);
    }
  }

  private void scheduleCheck(String turn, Consumer<List<String>> stop) {
    timer =
        engine
            .scheduler()
            .schedule(
                CHECK_INTERVAL,
                () -> {
                  scheduleCheck(turn, stop);
                  checks
                      .edits()
                      .ifPresent(check -> engine.runOffScheduler(() -> running(check, turn)));
                  if (outside.isDone()) {
                    inspect(stop, () -> {});
                  }
                });
  }

  private static void running(EditCheck check, String turn) {
    try {
      check.running(turn);
    } catch (IOException e) {
      LOG.debug("The turn {} could not be marked as running", turn, e);
    }
  }

  /**
   * Takes an agent's event. The last of a turn is passed on only once its calls are known to have
   * kept out of the user's checkout.
   */
  public void take(AgentEvent event, Runnable passOn, Consumer<List<String>> stop) {
    if (!checks.equals(TurnChecks.NONE)) {
      calls.record(event, Instant.now());
    }
    if (event instanceof AgentEvent.Ended || event instanceof AgentEvent.Failed) {
      inspect(stop, passOn);
      return;
    }
    passOn.run();
    if (event instanceof AgentEvent.ToolEnded && outside.isDone()) {
      inspect(stop, () -> {});
    }
  }

  /** Notes an answer. A call that a person allowed is not held against the turn. */
  public void answered(String requestId, boolean allowed, boolean byUser) {
    calls.answered(requestId, allowed, byUser, Instant.now());
  }

  /** Has nothing of this turn taken back. */
  public void keepChanges(String turn) {
    keptTurn = turn;
  }

  private void inspect(Consumer<List<String>> stop, Runnable otherwise) {
    List<TimedCall> next = checks.usersCheckout().isEmpty() ? List.of() : calls.after(inspected);
    inspected = calls.ended();
    if (!next.isEmpty()) {
      OutsideEdits edits = new OutsideEdits(folder, checks.usersCheckout().orElseThrow());
      outside =
          outside
              .thenCompose(
                  found ->
                      found.isEmpty()
                          ? engine.blocking(() -> edits.by(next))
                          : completedFuture(found))
              .exceptionally(
                  failure -> {
                    LOG.warn("The checkout could not be inspected for an agent's edits", failure);
                    return List.of();
                  });
    }
    Consumer<List<String>> decide =
        found -> {
          if (found.isEmpty()) {
            otherwise.run();
          } else {
            stop.accept(found);
          }
        };
    if (outside.isDone()) {
      outside.thenAccept(decide);
    } else {
      outside.thenAcceptAsync(decide, engine.scheduler());
    }
  }

  /**
   * Ends the watch on a turn whose agent has stopped, and takes back what it should not have done.
   *
   * @param free completes when {@link #before} has
   * @return never fails
   */
  public CompletableFuture<Findings> after(String turn, CompletableFuture<?> free) {
    if (turn.equals(keptTurn)) {
      return abandon(turn, free).handle((done, failure) -> Findings.NONE);
    }
    stopWatching();
    EditCheck.Calls turnCalls = new EditCheck.Calls(calls.after(0), calls.allowedByUser());
    calls = new CallLog(Instant.now());
    return free.thenCompose(
            ready ->
                checks
                    .edits()
                    .map(check -> engine.blocking(() -> check.after(turn, turnCalls)))
                    .orElseGet(() -> completedFuture(Findings.NONE)))
        .exceptionally(
            failure ->
                Findings.notice(
                    "the turn may not edit, but what it changed could not be checked: "
                        + Failures.describe(failure)));
  }

  /** As {@link #after}, for a turn whose end could not be recorded. */
  public CompletableFuture<?> abandon(String turn, CompletableFuture<?> free) {
    stopWatching();
    return checks.edits().isEmpty()
        ? free
        : free.thenRunAsync(
            () -> checks.edits().orElseThrow().abandon(turn), engine::runOffScheduler);
  }

  public void stopWatching() {
    if (timer != null) {
      timer.cancel();
      timer = null;
    }
  }
}
