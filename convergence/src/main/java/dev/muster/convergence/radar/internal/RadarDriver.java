package dev.muster.convergence.radar.internal;

import dev.muster.convergence.change.spi.WorkspaceDiffer;
import dev.muster.convergence.collision.spi.CollisionRule;
import dev.muster.convergence.nudge.internal.NudgeChannel;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.convergence.radar.internal.domain.RadarMachine;
import dev.muster.convergence.radar.internal.domain.ScanResult;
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
 * Decides when to scan, and publishes what comes of it. One scan runs at a time, and whatever is
 * asked meanwhile is served by the next. Its public methods may be called from any thread; all else
 * runs on the scheduler.
 */
public final class RadarDriver {
  /** Scans that nobody waits for get at most one part in this many of the time. */
  private static final int TIME_SHARE = 4;

  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private final Engine engine;
  private final WorkspaceDiffer differ;
  private final Settings settings;
  private final WorktreeScanner scanner;
  private final RadarJournal journal;
  private final NudgeSender nudges;
  private final Listeners<RadarEvent> listeners;
  private final Map<String, Path> named = new TreeMap<>();
  private final Set<String> unwatched = new HashSet<>();
  private final Set<Path> changed = new HashSet<>();
  private final List<CompletableFuture<RadarReport>> waiting = new ArrayList<>();
  private final CompletableFuture<Void> stopped = new CompletableFuture<>();
  private volatile RadarReport report;
  private List<?> publishedContent = List.of();
  private Scheduler.@Nullable Timer scanTimer;
  private Scheduler.@Nullable Timer pollTimer;
  private @Nullable BlockingCall<ScanResult> scannerCall;
  private boolean scanning;
  private boolean scanWanted;
  private boolean pollDue;

  /** True while nothing is known, as at the start and after a failure. */
  private boolean needsFullScan = true;

  private boolean closing;

  /** What a builder was given. */
  public record Settings(
      String name,
      boolean allWorktrees,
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
    this.scanner = new WorktreeScanner(differ, settings);
    this.listeners = new Listeners<>(engine, RadarEvent.Missed::new);
    this.journal =
        new RadarJournal(
            engine,
            new RadarMachine(settings.nudgeOnSoft()),
            settings.name(),
            listeners::publish,
            this::reportFailure);
    this.nudges = new NudgeSender(engine, journal, this::scanNow, settings.nudgeDelay());
    this.report = journal.state().unknownReport("the radar has not looked yet");
  }

  public void start() {
    differ.listen(
        folder ->
            runUnlessClosing(
                () -> {
                  changed.add(folder);
                  scanSoon(settings.settle());
                }));
    runUnlessClosing(() -> scanSoon(settings.settle()));
  }

  public void watch(String name, Path folder, Optional<NudgeChannel> channel) {
    runUnlessClosing(
        () -> {
          named.put(name, folder);
          nudges.setChannel(name, channel);
          scanSoon(settings.settle());
        });
  }

  public void unwatch(String name) {
    runUnlessClosing(
        () -> {
          named.remove(name);
          unwatched.add(name);
          nudges.setChannel(name, Optional.empty());
          scanSoon(settings.settle());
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
    return new NudgePromptHook(this, nudges);
  }

  /** Completes when the last scan has ended and the stream is given up. */
  public CompletableFuture<Void> shutDown() {
    runUnlessClosing(
        () -> {
          closing = true;
          cancel(scanTimer);
          cancel(pollTimer);
          nudges.close();
          waiting.forEach(scan -> scan.completeExceptionally(closed()));
          if (scannerCall != null) {
            scannerCall.interrupt();
          }
          if (!scanning) {
            finish();
          }
        });
    return stopped;
  }

  /** Makes a call on the scheduler. It fails if the radar has been closed. */
  <T> CompletableFuture<T> onScheduler(Supplier<CompletableFuture<T>> call) {
    if (stopped.isDone()) {
      return CompletableFuture.failedFuture(closed());
    }
    CompletableFuture<T> result = new CompletableFuture<>();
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

  private void runUnlessClosing(Runnable task) {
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
    startScan();
    return result;
  }

  private void scanSoon(Duration delay) {
    scanWanted = true;
    if (!scanning && scanTimer == null) {
      scanTimer = engine.scheduler().schedule(delay, this::startScan);
    }
  }

  private void startScan() {
    if (scanning) {
      return;
    }
    cancel(scanTimer);
    scanTimer = null;
    scanning = true;
    scanWanted = false;
    List<CompletableFuture<RadarReport>> served = List.copyOf(waiting);
    Set<String> gone = Set.copyOf(unwatched);
    WorktreeScanner.Request request =
        new WorktreeScanner.Request(
            Map.copyOf(named), Set.copyOf(changed), needsFullScan || !served.isEmpty(), pollDue);
    waiting.clear();
    unwatched.clear();
    changed.clear();
    pollDue = false;
    Instant began = engine.scheduler().now();
    journal
        .open()
        .thenCompose(opened -> runScanner(request))
        .thenComposeAsync(result -> store(result, gone), engine.scheduler())
        .whenCompleteAsync(
            (done, failure) -> {
              if (failure != null) {
                unwatched.addAll(gone);
                reportFailure(Failures.describe(failure));
              }
              Throwable cause = failure != null && closing ? closed() : failure;
              served.forEach(scan -> Futures.settle(scan, report, cause));
              afterScan(request.poll(), Duration.between(began, engine.scheduler().now()));
            },
            engine.scheduler());
  }

  private CompletableFuture<ScanResult> runScanner(WorktreeScanner.Request request) {
    if (closing) {
      return CompletableFuture.failedFuture(closed());
    }
    scannerCall = BlockingCall.start(engine.executor(), () -> scanner.scan(request));
    return scannerCall.result();
  }

  @SuppressWarnings("ReferenceEquality") // The scanner's way to say that it had nothing to do.
  private CompletableFuture<Void> store(ScanResult result, Set<String> gone) {
    if (result == journal.state().lastScan() && gone.isEmpty() && !needsFullScan) {
      return CompletableFuture.allOf();
    }
    return journal
        .submit(new RadarMachine.Scanned(result, gone, settings.allWorktrees()))
        .thenRun(
            () -> {
              needsFullScan = false;
              publish(journal.state().report());
            });
  }

  private void afterScan(boolean polled, Duration took) {
    scanning = false;
    scannerCall = null;
    if (closing) {
      finish();
      return;
    }
    nudges.startDeliveries();
    Duration pause = took.multipliedBy(TIME_SHARE - 1);
    pause = pause.compareTo(LONGEST_PAUSE) > 0 ? LONGEST_PAUSE : pause;
    if (polled || pollTimer == null) {
      pollTimer =
          engine
              .scheduler()
              .schedule(polled ? longer(settings.poll(), pause) : settings.poll(), this::poll);
    }
    if (!waiting.isEmpty() || pollDue) {
      startScan();
    } else if (scanWanted) {
      scanSoon(
          longer(
              settings.settle(), pause.compareTo(settings.poll()) > 0 ? settings.poll() : pause));
    }
  }

  private void poll() {
    pollDue = true;
    startScan();
  }

  private void reportFailure(String reason) {
    needsFullScan = true;
    if (!closing) {
      publish(journal.state().unknownReport(reason));
    }
  }

  private void publish(RadarReport next) {
    report = next;
    List<?> content =
        List.of(next.worktrees(), next.collisions(), next.againstBase(), next.unknown());
    if (!content.equals(publishedContent)) {
      publishedContent = content;
      listeners.publish(new RadarEvent.Reported(next));
    }
  }

  private void finish() {
    if (!unwatched.isEmpty()) {
      journal.submit(new RadarMachine.Scanned(ScanResult.EMPTY, Set.copyOf(unwatched), false));
    }
    journal
        .close()
        .thenRunAsync(differ::close, engine::runOffScheduler)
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
}
