package dev.muster.core.engine.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.core.MusterException;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.machine.internal.Preconditions;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.time.spi.Scheduler;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler, executor, journal and ids that an entry point runs on: the host's, or defaults.
 */
public final class Engine implements AutoCloseable {
  /** Long enough for a server to restart, so that what is cancelled is stored as that. */
  private static final Duration MAX_OUTAGE_WHILE_CLOSING = Duration.ofSeconds(10);

  private static final Duration OUTAGE_CHECK_INTERVAL = Duration.ofSeconds(1);
  private static final int MAX_OUTAGE_CHECKS = 600;

  /** How long stopping may take after an {@link Error}, which may have lost a step of it. */
  private static final Duration STOP_LIMIT_AFTER_ERROR = Duration.ofSeconds(15);

  private final ErrorWatch errors;
  private final Scheduler scheduler;
  private final Executor executor;
  private final EngineJournal journal;
  private final Supplier<String> ids;
  private final Set<String> privateVariables;
  private final Deque<Runnable> toClose = new ArrayDeque<>();
  private final Set<Runnable> waitsToFail = ConcurrentHashMap.newKeySet();
  private volatile boolean closing;
  private volatile boolean closed;

  private Engine(Builder builder) {
    if (builder.scheduler == null) {
      ThreadScheduler own = new ThreadScheduler();
      toClose.push(own::close);
      errors = new ErrorWatch(own);
    } else {
      errors = new ErrorWatch(builder.scheduler);
    }
    scheduler = errors.scheduler();
    Executor pool;
    if (builder.executor == null) {
      WorkPool own = new WorkPool(scheduler);
      toClose.push(own::close);
      pool = own;
    } else {
      pool = builder.executor;
    }
    executor = task -> pool.execute(task instanceof BlockingCall ? task : errors.watch(task));
    journal = new EngineJournal(builder.journal == null ? Journal.inMemory() : builder.journal);
    if (builder.ownsJournal) {
      toClose.push(journal::close);
    }
    ids = builder.ids == null ? randomIds() : builder.ids;
    privateVariables = Set.copyOf(builder.privateVariables);
  }

  private static Supplier<String> randomIds() {
    SecureRandom random = new SecureRandom();
    return () -> HexFormat.of().toHexDigits(random.nextLong()).substring(0, 12);
  }

  public Scheduler scheduler() {
    return scheduler;
  }

  public Executor executor() {
    return executor;
  }

  public Journal journal() {
    return journal;
  }

  /** The host's variables that agents and commands must not inherit. */
  public Set<String> privateVariables() {
    return privateVariables;
  }

  public JournalCalls journalCalls() {
    return new JournalCalls(this);
  }

  /** Does blocking work on the executor. */
  public <T> CompletableFuture<T> blocking(Callable<T> work) {
    return BlockingCall.start(executor, work).result();
  }

  /** Tells a listener, on the scheduler, of each {@link Error} that cuts a task short. */
  public void onError(Consumer<String> listener) {
    errors.listen(listener);
  }

  /** For an error that no task's end will show. */
  void report(Error error) {
    errors.report(error);
  }

  /**
   * The same outcome; or, once there has been an {@link Error}, success if it does not come soon.
   */
  public CompletableFuture<Void> boundAfterError(CompletableFuture<?> stopping) {
    CompletableFuture<Void> result = new CompletableFuture<>();
    stopping.handle(
        (done, failure) ->
            failure == null
                ? result.complete(null)
                : result.completeExceptionally(Failures.unwrap(failure)));
    CompletableFuture.anyOf(result, errors.seen())
        .thenRun(
            () -> {
              if (!result.isDone()) {
                Scheduler.Timer timer =
                    scheduler.schedule(STOP_LIMIT_AFTER_ERROR, () -> result.complete(null));
                result.whenComplete((done, failure) -> timer.cancel());
              }
            });
    return result;
  }

  public String newId() {
    return ids.get();
  }

  /** Runs what may call into the host, such as completing its future, off the scheduler. */
  public void runOffScheduler(Runnable task) {
    try {
      executor.execute(task);
    } catch (RejectedExecutionException e) {
      task.run();
    }
  }

  /** The same outcome, in a future whose callbacks cannot hold up the scheduler or the journal. */
  public <T> CompletableFuture<T> forHost(CompletionStage<T> stage) {
    CompletableFuture<T> result = new CompletableFuture<>();
    stage.whenComplete(
        (value, failure) -> runOffScheduler(() -> Futures.settle(result, value, failure)));
    return result;
  }

  /** Fails a wait when this engine closes, which a journal that is the host's would not. */
  public void untilClosed(CompletableFuture<?> wait) {
    Runnable fail =
        () ->
            wait.completeExceptionally(
                new JournalException(JournalException.Kind.CLOSED, "the host has closed"));
    waitsToFail.add(fail);
    wait.whenComplete((value, failure) -> waitsToFail.remove(fail));
    if (closed) {
      fail.run();
    }
  }

  public boolean isClosed() {
    return closed;
  }

  /**
   * Schedules the end of a time limit. Effects wait for the journal, so the time that it spends
   * waiting for its store does not count, until the engine begins to close.
   */
  public Scheduler.Timer afterUptime(Duration delay, Runnable task) {
    return UptimeTimer.start(
        scheduler, () -> closing ? Duration.ZERO : journal.downtime(), delay, task);
  }

  /** The same outcome on the scheduler, or a failure that names what took too long. */
  public <T> CompletableFuture<T> within(
      Duration limit, String what, Supplier<? extends CompletionStage<T>> call) {
    return within(limit, what, MusterException::new, call);
  }

  <T> CompletableFuture<T> within(
      Duration limit,
      String what,
      Function<String, MusterException> timeout,
      Supplier<? extends CompletionStage<T>> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    Scheduler.Timer timer =
        afterUptime(
            limit,
            () ->
                result.completeExceptionally(
                    timeout.apply(what + " took longer than " + Excerpts.duration(limit))));
    Futures.<T>guard(call)
        .whenComplete(
            (value, failure) -> {
              timer.cancel();
              scheduler.execute(() -> Futures.settle(result, value, failure));
            });
    return result;
  }

  /**
   * Waits for the entry point's work to stop, then closes. An interrupt that came earlier is put
   * aside meanwhile: it is a common reason for closing, and no reason to leave processes behind.
   */
  public void closeAfter(CompletableFuture<?> stopped) {
    closeAfter(stopped, () -> {});
  }

  /** The same, closing something else in between that still needs this engine. */
  public void closeAfter(CompletableFuture<?> stopped, Runnable closeDependent) {
    closing = true;
    synchronized (toClose) {
      toClose.push(closeDependent);
    }
    boolean interrupted = Thread.interrupted();
    try {
      giveUpAfterLongOutage(stopped, journal.downtime(), MAX_OUTAGE_CHECKS);
      scheduler.await(boundAfterError(stopped));
    } finally {
      close();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Stopping takes several calls in turn, which would each wait out a time limit of its own. */
  private void giveUpAfterLongOutage(
      CompletableFuture<?> stopped, Duration downBefore, int checksLeft) {
    if (stopped.isDone() || checksLeft == 0) {
      return;
    }
    if (journal.downtime().minus(downBefore).compareTo(MAX_OUTAGE_WHILE_CLOSING) >= 0) {
      journal.giveUp();
      return;
    }
    Scheduler.Timer check =
        scheduler.schedule(
            OUTAGE_CHECK_INTERVAL,
            () -> giveUpAfterLongOutage(stopped, downBefore, checksLeft - 1));
    stopped.whenComplete((value, failure) -> check.cancel());
  }

  /** Closes what is not the host's, and joins its threads. */
  @Override
  public void close() {
    closed = true;
    waitsToFail.forEach(Runnable::run);
    Runnable next;
    synchronized (toClose) {
      next = toClose.poll();
    }
    if (next != null) {
      try {
        next.run();
      } finally {
        close();
      }
    }
  }

  /** What a builder has been given so far. */
  public static final class Builder {
    private @Nullable Scheduler scheduler;
    private @Nullable Executor executor;
    private @Nullable Journal journal;
    private @Nullable Supplier<String> ids;
    private final Set<String> privateVariables = new HashSet<>();
    private boolean ownsJournal = true;

    public void scheduler(Scheduler scheduler) {
      this.scheduler = requireNonNull(scheduler, "scheduler");
    }

    public void executor(Executor executor) {
      this.executor = requireNonNull(executor, "executor");
    }

    public void journal(Journal journal, boolean owned) {
      this.journal = requireNonNull(journal, "journal");
      this.ownsJournal = owned;
    }

    public void ids(Supplier<String> ids) {
      this.ids = requireNonNull(ids, "ids");
    }

    public void privateVariables(Collection<String> names) {
      names.forEach(
          name -> privateVariables.add(Preconditions.notBlank("a variable's name", name).strip()));
    }

    public Engine start() {
      return new Engine(this);
    }
  }
}
