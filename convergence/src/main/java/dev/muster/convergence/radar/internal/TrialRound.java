package dev.muster.convergence.radar.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.collision.domain.PairVerdict;
import dev.muster.convergence.collision.domain.TrialVerdict;
import dev.muster.convergence.git.internal.TrialCheckout;
import dev.muster.convergence.radar.internal.domain.SessionPair;
import dev.muster.convergence.radar.internal.domain.TrialSearch;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one {@link TrialSearch} on the executor, and stops a check that passes its limit of
 * time or size. Its timers run on the scheduler.
 */
final class TrialRound implements TrialSearch.Checker {
  private static final Duration SIZE_INTERVAL = Duration.ofSeconds(2);
  private static final Duration TIME_TO_STOP = Duration.ofSeconds(20);

  private final Engine engine;
  private final TrialScheduler.Settings settings;
  private final TrialCheckout checkout;
  private final Map<String, List<TrialVerdict>> resultsByTree;
  private final BlockingCall<Map<SessionPair, PairVerdict>> call;
  private final CompletableFuture<Map<SessionPair, PairVerdict>> verdicts =
      new CompletableFuture<>();
  private volatile Optional<String> stopped = Optional.empty();
  private Scheduler.@Nullable Timer timeLimit;
  private Scheduler.@Nullable Timer sizeTimer;

  /**
   * @param resultsByTree of the checks that have run to their end; only this round uses it
   *     meanwhile
   */
  TrialRound(
      Engine engine,
      TrialScheduler.Settings settings,
      TrialCheckout checkout,
      Map<String, List<TrialVerdict>> resultsByTree,
      Function<TrialSearch.Checker, Map<SessionPair, PairVerdict>> search) {
    this.engine = engine;
    this.settings = settings;
    this.checkout = checkout;
    this.resultsByTree = resultsByTree;
    call = BlockingCall.start(engine.executor(), () -> search.apply(this));
    call.result()
        .whenCompleteAsync(
            (found, failure) -> Futures.settle(verdicts, found, failure), engine.scheduler());
    verdicts.whenComplete((found, failure) -> cancelTimers());
    sizeTimer = engine.scheduler().schedule(SIZE_INTERVAL, this::measure);
  }

  /** Fails if the check does not end when it is told to. Completes on the scheduler. */
  CompletableFuture<Map<SessionPair, PairVerdict>> verdicts() {
    return verdicts;
  }

  /** Whether its check may still be running. */
  boolean isBusy() {
    return !call.result().isDone();
  }

  void stop(String reason) {
    if (stopped.isEmpty() && !verdicts.isDone()) {
      stopped = Optional.of(reason);
      call.interrupt();
      cancelTimers();
      timeLimit =
          engine.afterUptime(
              TIME_TO_STOP, () -> verdicts.completeExceptionally(new MusterException(reason)));
    }
  }

  /** What goes wrong here goes wrong again in the check, which says why. */
  @Override
  public boolean merges(List<String> sessions) {
    try {
      return stopped.isPresent() || checkout.merge(sessions).isPresent();
    } catch (IOException | RuntimeException e) {
      return true;
    } finally {
      checkout.remove();
    }
  }

  @Override
  public TrialVerdict check(List<String> sessions, int run) {
    engine.scheduler().execute(this::restartTimeLimit);
    try {
      Optional<TrialCheckout.Merged> merged = checkout.merge(sessions);
      return merged.isPresent()
          ? check(merged.get(), run)
          : TrialVerdict.unknown(TrialSearch.CONFLICT);
    } catch (IOException | InterruptedException | RuntimeException e) {
      return TrialVerdict.unknown(
          stopped.orElse("the check could not be run: " + Failures.describe(e)));
    } finally {
      checkout.remove();
    }
  }

  private TrialVerdict check(TrialCheckout.Merged merged, int run)
      throws IOException, InterruptedException {
    List<TrialVerdict> known =
        resultsByTree.computeIfAbsent(merged.tree(), tree -> new ArrayList<>());
    if (known.size() <= run) {
      checkout.checkOut(merged, settings.mostBytes());
      TrialVerdict result =
          requireNonNull(settings.check().check(checkout.folder()), "it gave no result");
      if (stopped.isPresent() || result.outcome() == TrialVerdict.Outcome.UNKNOWN) {
        return TrialVerdict.unknown(
            stopped.orElse(Excerpts.line(checkout.mask(result.text()), 500)));
      }
      known.add(
          result.outcome() == TrialVerdict.Outcome.PASSED
              ? result
              : TrialVerdict.failed(Excerpts.ends(checkout.mask(result.text()), 8_000)));
    }
    return known.stream().map(TrialVerdict::outcome).distinct().count() > 1
        ? TrialVerdict.unknown(TrialSearch.FLAKY)
        : known.get(known.size() - 1);
  }

  private void restartTimeLimit() {
    if (stopped.isEmpty() && !verdicts.isDone()) {
      Optional.ofNullable(timeLimit).ifPresent(Scheduler.Timer::cancel);
      timeLimit =
          engine.afterUptime(
              settings.timeLimit(),
              () -> stop("the check took longer than " + Excerpts.duration(settings.timeLimit())));
    }
  }

  /** A large folder is measured less often, so that this takes a tenth of the time at most. */
  private void measure() {
    Instant began = engine.scheduler().now();
    engine
        .blocking(checkout::bytes)
        .whenCompleteAsync(
            (bytes, failure) -> {
              if (failure == null && bytes > settings.mostBytes()) {
                stop(TrialCheckout.tooLarge(settings.mostBytes()));
              } else if (stopped.isEmpty() && !verdicts.isDone()) {
                Duration took = Duration.between(began, engine.scheduler().now());
                sizeTimer =
                    engine
                        .scheduler()
                        .schedule(SIZE_INTERVAL.plus(took.multipliedBy(9)), this::measure);
              }
            },
            engine.scheduler());
  }

  private void cancelTimers() {
    Optional.ofNullable(timeLimit).ifPresent(Scheduler.Timer::cancel);
    Optional.ofNullable(sizeTimer).ifPresent(Scheduler.Timer::cancel);
  }
}
