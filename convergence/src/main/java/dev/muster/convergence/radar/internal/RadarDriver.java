package dev.muster.convergence.radar.internal;

import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.spi.CollisionRule;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.convergence.radar.internal.domain.Picture;
import dev.muster.convergence.radar.internal.domain.RadarMachine;
import dev.muster.core.MusterException;
import dev.muster.core.Subscription;
import dev.muster.core.engine.internal.BlockingCall;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.Listeners;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.time.spi.Scheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to look, and publishes what comes of it. One look runs at a time, and whatever is
 * asked meanwhile is served by the next. Its public methods may be called from any thread; all else
 * runs on the scheduler.
 */
public final class RadarDriver {
  /** Looks that nobody waits for get at most one part in this many of the time. */
  private static final int REST = 4;

  private static final Duration LONGEST_REST = Duration.ofSeconds(30);

  private final Engine engine;
  private final WorkspaceDiffer differ;
  private final Settings settings;
  private final Surveyor surveyor;
  private final Ledger ledger;
  private final Courier courier;
  private final Listeners<RadarEvent> listeners;
  private final Map<String, Path> named = new TreeMap<>();
  private final Set<String> left = new HashSet<>();
  private final Set<Path> changed = new HashSet<>();
  private final List<CompletableFuture<RadarReport>> waiting = new ArrayList<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile RadarReport report;
  private List<?> shown = List.of();
  private Scheduler.@Nullable Timer lookTimer;
  private Scheduler.@Nullable Timer pollTimer;
  private @Nullable BlockingCall<Picture> survey;
  private boolean looking;
  private boolean wanted;
  private boolean pollDue;

  /** Whether nothing is known, as at the start and after a failure. */
  private boolean blind = true;

  private boolean closing;

  /** What a builder was given. */
  public record Settings(
      String name,
      boolean discovers,
      Function<List<Path>, Set<Path>> except,
      List<CollisionRule> rules,
      boolean nudgeOnSoft,
      Duration settle,
      Duration poll,
      Duration nudgeDelay) {}

  public RadarDriver(Engine engine, WorkspaceDiffer differ, Settings settings) {
    this.engine = engine;
    this.differ = differ;
    this.settings = settings;
    this.surveyor = new Surveyor(differ, settings.rules(), settings.discovers(), settings.except());
    this.listeners = new Listeners<>(engine, RadarEvent.Missed::new);
    this.ledger =
        new Ledger(
            engine, new RadarMachine(settings.nudgeOnSoft()), settings.name(), new Publisher());
    this.courier = new Courier(engine, ledger, this::scanNow, settings.nudgeDelay());
    this.report = ledger.state().blindReport("the radar has not looked yet");
  }

  public void start() {
    differ.listen(
        folder ->
            later(
                () -> {
                  changed.add(folder);
                  lookSoon(settings.settle());
                }));
    later(() -> lookSoon(settings.settle()));
  }

  public void watch(String name, Path folder, Optional<Route> route) {
    later(
        () -> {
          named.put(name, folder);
          courier.route(name, route);
          lookSoon(settings.settle());
        });
  }

  public void unwatch(String name) {
    later(
        () -> {
          named.remove(name);
          left.add(name);
          courier.route(name, Optional.empty());
          lookSoon(settings.settle());
        });
  }

  public CompletableFuture<RadarReport> scan() {
    return engine.forHost(onScheduler(this::scanNow));
  }

  public RadarReport report() {
    return report;
  }

  public Subscription subscribe(Executor executor, Consumer<? super RadarEvent> listener) {
    return listeners.add(executor, listener, List.of());
  }

  public TurnHook promptHook() {
    return new PromptHook(this, courier);
  }

  /** Completes when the last look has ended and the stream is given up. */
  public CompletableFuture<Void> shutDown() {
    later(
        () -> {
          closing = true;
          cancel(lookTimer);
          cancel(pollTimer);
          courier.close();
          waiting.forEach(scan -> scan.completeExceptionally(closed()));
          if (survey != null) {
            survey.interrupt();
          }
          if (!looking) {
            finish();
          }
        });
    return stopped;
  }

  /** Makes a call on the scheduler. It fails if the radar has been closed. */
  <T> CompletableFuture<T> onScheduler(Supplier<CompletableFuture<T>> call) {
    CompletableFuture<T> result = new CompletableFuture<>();

    if (stopped.isDone()) {
      return CompletableFuture.failedFuture(closed());
    }
    engine
        .scheduler()
        .execute(
            () ->
                Futures.guard(closing ? () -> CompletableFuture.<T>failedFuture(closed()) : call)
                    .whenComplete((value, failure) -> Futures.settle(result, value, failure)));
    return result;
  }

  boolean isStopped() {
    return stopped.isDone();
  }

  private void later(Runnable task) {
    if (!stopped.isDone()) {
      engine
          .scheduler()
          .execute(
              () -> {
                if (!closing) {
                  task.run();
                }
              });
    }
  }

  private CompletableFuture<RadarReport> scanNow() {
    if (closing) {
      return CompletableFuture.failedFuture(closed());
    }
    CompletableFuture<RadarReport> result = new CompletableFuture<>();
    waiting.add(result);
    look();
    return result;
  }

  private void lookSoon(Duration delay) {
    wanted = true;
    if (!looking && lookTimer == null) {
      lookTimer = engine.scheduler().schedule(delay, this::look);
    }
  }

  private void look() {
    if (looking) {
      return;
    }
    cancel(lookTimer);
    lookTimer = null;
    looking = true;
    wanted = false;
    List<CompletableFuture<RadarReport>> served = List.copyOf(waiting);
    Set<String> gone = Set.copyOf(left);
    Surveyor.Request request =
        new Surveyor.Request(
            Map.copyOf(named), Set.copyOf(changed), blind || !served.isEmpty(), pollDue);
    waiting.clear();
    left.clear();
    changed.clear();
    pollDue = false;
    Instant began = engine.scheduler().now();
    ledger
        .open()
        .thenCompose(opened -> survey(request))
        .thenComposeAsync(picture -> store(picture, gone), engine.scheduler())
        .whenCompleteAsync(
            (done, failure) -> {
              if (failure != null) {
                left.addAll(gone);
                goBlind(Failures.describe(failure));
              }
              Throwable cause = failure != null && closing ? closed() : failure;
              served.forEach(scan -> Futures.settle(scan, report, cause));
              looked(request.poll(), Duration.between(began, engine.scheduler().now()));
            },
            engine.scheduler());
  }

  private CompletableFuture<Picture> survey(Surveyor.Request request) {
    if (closing) {
      return CompletableFuture.failedFuture(closed());
    }
    survey = BlockingCall.start(engine.executor(), () -> surveyor.survey(request));
    return survey.result();
  }

  @SuppressWarnings("ReferenceEquality") // The surveyor's way to say that it had nothing to do.
  private CompletableFuture<Void> store(Picture picture, Set<String> gone) {
    if (picture == ledger.state().picture() && gone.isEmpty() && !blind) {
      return CompletableFuture.allOf();
    }
    return ledger
        .ask(new RadarMachine.Looked(picture, gone, settings.discovers()))
        .thenRun(
            () -> {
              blind = false;
              publish(ledger.state().report());
            });
  }

  private void looked(boolean polled, Duration took) {
    looking = false;
    survey = null;
    if (closing) {
      finish();
      return;
    }
    courier.review();
    Duration rest = took.multipliedBy(REST - 1);
    rest = rest.compareTo(LONGEST_REST) > 0 ? LONGEST_REST : rest;
    if (polled || pollTimer == null) {
      pollTimer =
          engine
              .scheduler()
              .schedule(polled ? longer(settings.poll(), rest) : settings.poll(), this::poll);
    }
    if (!waiting.isEmpty() || pollDue) {
      look();
    } else if (wanted) {
      lookSoon(
          longer(settings.settle(), rest.compareTo(settings.poll()) > 0 ? settings.poll() : rest));
    }
  }

  private void poll() {
    pollDue = true;
    look();
  }

  private void goBlind(String reason) {
    blind = true;
    if (!closing) {
      publish(ledger.state().blindReport(reason));
    }
  }

  private void publish(RadarReport next) {
    report = next;
    List<?> face = List.of(next.sessions(), next.collisions(), next.againstBase(), next.unknown());
    if (!face.equals(shown)) {
      shown = face;
      listeners.publish(new RadarEvent.Reported(next));
    }
  }

  private void finish() {
    if (!left.isEmpty()) {
      ledger.ask(new RadarMachine.Looked(Picture.EMPTY, Set.copyOf(left), false));
    }
    ledger
        .close()
        .thenRunAsync(differ::close, engine::handOver)
        .handle(
            (done, failure) ->
                failure == null ? stopped.complete(null) : stopped.completeExceptionally(failure));
  }

  private static Duration longer(Duration a, Duration b) {
    return a.compareTo(b) >= 0 ? a : b;
  }

  private static void cancel(Scheduler.@Nullable Timer timer) {
    if (timer != null) {
      timer.cancel();
    }
  }

  private static MusterException closed() {
    return new MusterException("the radar is closed");
  }

  private final class Publisher implements Ledger.Observer {
    @Override
    public void stored(List<RadarEvent> events) {
      events.forEach(listeners::publish);
    }

    @Override
    public void broke(String cause) {
      goBlind(cause);
    }
  }
}
