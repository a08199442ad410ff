package dev.muster.convergence.radar.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.convergence.nudge.domain.Nudge;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.convergence.radar.internal.domain.RadarMachine;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes nudges to the sessions that are owed one. Each has one errand at a time: wait until the
 * collision has stood for a moment and the session is free, look again, and deliver what the
 * machine then raises. It runs on the scheduler.
 */
final class Courier {
  private static final int MOST_ATTEMPTS = 8;
  private static final Duration FIRST_RETRY = Duration.ofSeconds(2);
  private static final Duration ASK_IF_FREE = Duration.ofMillis(200);

  private final Engine engine;
  private final Ledger ledger;
  private final Supplier<CompletableFuture<RadarReport>> scan;
  private final Duration delay;
  private final Map<String, Route> routes = new TreeMap<>();
  private final Map<String, Errand> errands = new TreeMap<>();

  Courier(
      Engine engine, Ledger ledger, Supplier<CompletableFuture<RadarReport>> scan, Duration delay) {
    this.engine = engine;
    this.ledger = ledger;
    this.scan = scan;
    this.delay = delay;
  }

  void route(String session, Optional<Route> route) {
    routes.remove(session);
    route.ifPresent(way -> routes.put(session, way));
    Errand errand = errands.get(session);
    if (errand != null) {
      errand.end();
    }
  }

  /** Starts an errand for each session that is owed a nudge and has none. */
  void review() {
    routes.forEach(
        (session, route) -> {
          if (!errands.containsKey(session) && route.isLive() && ledger.owes(session)) {
            Errand errand = new Errand(session, route);
            errands.put(session, errand);
            errand.after(delay, errand::begin);
          }
        });
  }

  /** What to add to a prompt, for a session that is nudged in no other way. */
  CompletableFuture<Optional<Nudge>> collect(String session) {
    return routes.containsKey(session)
        ? completedFuture(Optional.empty())
        : scan.get()
            .thenCompose(report -> ledger.ask(new RadarMachine.Offer(session, engine.newId())))
            .thenApply(RadarMachine.Reply::nudge);
  }

  CompletableFuture<RadarMachine.Reply> delivered(Nudge nudge) {
    return ledger.ask(new RadarMachine.Ended(nudge.session(), nudge.id(), Optional.empty()));
  }

  void close() {
    routes.clear();
    List.copyOf(errands.values()).forEach(Errand::end);
  }

  private final class Errand {
    private final String session;
    private final Route route;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private Scheduler.@Nullable Timer timer;
    private int attempts;

    Errand(String session, Route route) {
      this.session = session;
      this.route = route;
    }

    void begin() {
      awaitFree(route.whenFree());
    }

    private void awaitFree(BooleanSupplier free) {
      if (!route.isLive() || !ledger.owes(session)) {
        end();
      } else if (free.getAsBoolean()) {
        then(scan.get(), report -> offer());
      } else {
        after(ASK_IF_FREE, () -> awaitFree(free));
      }
    }

    private void offer() {
      String id = engine.newId();
      then(
          ledger.ask(new RadarMachine.Offer(session, id)),
          reply ->
              reply
                  .nudge()
                  .ifPresentOrElse(nudge -> deliver(nudge, !nudge.id().equals(id)), this::end));
    }

    private void deliver(Nudge nudge, boolean again) {
      attempts = again ? attempts + 1 : 1;
      then(
          Futures.guard(() -> route.deliver(nudge, again, ended).thenRun(() -> {}))
              .handle((done, failure) -> Optional.ofNullable(failure).map(Failures::describe)),
          failure -> {
            if (failure.isPresent() && (attempts < MOST_ATTEMPTS || !route.isLive())) {
              after(FIRST_RETRY.multipliedBy(1L << (attempts - 1)), this::begin);
            } else {
              then(
                  ledger.ask(new RadarMachine.Ended(session, nudge.id(), failure)),
                  reply -> {
                    end();
                    review();
                  });
            }
          });
    }

    /** If the radar itself fails, the errand ends, and its next good look starts another. */
    private <T> void then(CompletableFuture<T> step, Consumer<T> next) {
      step.whenCompleteAsync(
          (value, failure) -> {
            if (failure != null) {
              end();
            } else if (!ended.isDone()) {
              next.accept(value);
            }
          },
          engine.scheduler());
    }

    void after(Duration wait, Runnable task) {
      timer = engine.scheduler().schedule(wait, task);
    }

    void end() {
      if (timer != null) {
        timer.cancel();
      }
      errands.remove(session, this);
      ended.complete(null);
    }
  }
}
