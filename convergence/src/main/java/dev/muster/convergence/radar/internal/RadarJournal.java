package dev.muster.convergence.radar.internal;

import static java.util.Objects.requireNonNull;

import dev.muster.convergence.collision.domain.Collision;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.internal.domain.RadarMachine;
import dev.muster.convergence.radar.internal.domain.ScanResult;
import dev.muster.convergence.radar.internal.domain.StoredRadarState;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
import dev.muster.core.engine.internal.EventCodec;
import dev.muster.core.engine.internal.JournalDriver;
import dev.muster.core.engine.internal.StreamFold;
import dev.muster.core.internal.Failures;
import dev.muster.core.internal.Futures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.machine.domain.Step;
import dev.muster.core.machine.internal.Immutable;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link RadarMachine} and stores its events. After the journal has failed, the next
 * {@link #open} reads the stream again, as a restart would. It runs on the scheduler.
 */
final class RadarJournal
    implements JournalDriver.Owner<
        RadarMachine.State, RadarMachine.Input, RadarEvent, RadarMachine.Reply> {

  /**
   * Raise it when {@link StoredRadarState} or its meaning changes; older folds are then passed
   * over.
   */
  private static final int FOLD_VERSION = 2;

  private static final int EVENTS_PER_FOLD = 500;

  private final Engine engine;
  private final RadarMachine machine;
  private final String stream;
  private final Consumer<RadarEvent> onStored;
  private final Consumer<String> onFailure;
  private final EventCodec<RadarEvent> codec = new EventCodec<>(RadarEvent.class);
  private final Deque<CompletableFuture<RadarMachine.Reply>> awaitedReplies = new ArrayDeque<>();
  private CompletableFuture<Void> opened =
      CompletableFuture.failedFuture(new MusterException("not open"));
  private RadarMachine.State state =
      new RadarMachine.State(StoredRadarState.NONE, ScanResult.EMPTY);
  private @Nullable
      JournalDriver<RadarMachine.State, RadarMachine.Input, RadarEvent, RadarMachine.Reply>
      driver;
  private Journal.@Nullable Lease lease;
  private long foldedAt;

  RadarJournal(
      Engine engine,
      RadarMachine machine,
      String name,
      Consumer<RadarEvent> onStored,
      Consumer<String> onFailure) {
    this.engine = engine;
    this.machine = machine;
    this.stream = "radar/" + name;
    this.onStored = onStored;
    this.onFailure = onFailure;
  }

  /** As of the last durable step. */
  RadarMachine.State state() {
    return state;
  }

  boolean needsNudge(String session) {
    return driver != null && machine.needsNudge(state, session);
  }

  boolean isClear(String session) {
    return driver != null && machine.isClear(state, session);
  }

  List<Collision> notYetTold(String session) {
    return machine.notYetTold(state, session);
  }

  /** Takes the stream and reads it, unless that is done. */
  CompletableFuture<Void> open() {
    if (opened.isCompletedExceptionally()) {
      opened =
          release()
              .thenCompose(released -> engine.journalCalls().acquire(stream))
              .exceptionallyCompose(failure -> CompletableFuture.failedFuture(explain(failure)))
              .thenCompose(this::load);
    }
    return opened;
  }

  private CompletableFuture<Void> load(Journal.Lease taken) {
    lease = taken;
    return engine
        .journalCalls()
        .timed(
            () ->
                engine
                    .journal()
                    .loadFold(stream)
                    .thenComposeAsync(
                        fold ->
                            StreamFold.fold(
                                engine, codec, stream, startFrom(fold), StoredRadarState::apply),
                        engine.executor()))
        .thenAccept(
            folded -> {
              state = new RadarMachine.State(folded.state(), ScanResult.EMPTY);
              driver =
                  new JournalDriver<>(
                      engine,
                      codec,
                      taken,
                      new StreamFold.Folded<>(state, folded.position()),
                      this);
            });
  }

  private StreamFold.Folded<StoredRadarState> startFrom(Optional<Journal.Fold> saved) {
    return saved
        .filter(fold -> fold.version() == FOLD_VERSION)
        .flatMap(
            fold ->
                codec
                    .read(fold.json(), StoredRadarState.class)
                    .map(stored -> new StreamFold.Folded<>(stored, fold.position())))
        .orElse(new StreamFold.Folded<>(StoredRadarState.NONE, 0));
  }

  private Throwable explain(Throwable failure) {
    return Failures.unwrap(failure) instanceof JournalException e
            && e.kind() == JournalException.Kind.HELD
        ? new JournalException(
            e.kind(), "another radar is already writing " + stream + " in this journal", e)
        : failure;
  }

  /** Gives the machine an input. Completes, in a task of its own, once the step is durable. */
  CompletableFuture<RadarMachine.Reply> submit(RadarMachine.Input input) {
    if (driver == null) {
      return CompletableFuture.failedFuture(new MusterException("the radar's journal is not open"));
    }
    CompletableFuture<RadarMachine.Reply> reply = new CompletableFuture<>();
    awaitedReplies.add(reply);
    driver.take(input);
    return reply.whenCompleteAsync((value, failure) -> {}, engine.scheduler());
  }

  /** Lets the steps already taken be stored, and gives up the stream. */
  CompletableFuture<Void> close() {
    return Futures.allSettled(
            Immutable.plus(List.<CompletableFuture<?>>copyOf(awaitedReplies), opened))
        .thenComposeAsync(
            settled -> {
              driver = null;
              return release();
            },
            engine.scheduler());
  }

  /** If this fails, the next attempt to take the lease says why. */
  private CompletableFuture<Void> release() {
    Journal.Lease held = lease;
    return held == null
        ? CompletableFuture.allOf()
        : engine.journalCalls().release(held).handle((done, failure) -> true).thenRun(() -> {});
  }

  @Override
  public Step<RadarMachine.State, RadarEvent, RadarMachine.Reply> next(
      RadarMachine.State from, RadarMachine.Input input, Instant now) {
    return machine.next(from, input, now);
  }

  @Override
  public void stored(RadarMachine.State next, List<RadarEvent> events) {
    state = next;
    long position = requireNonNull(driver).position();
    if (position - foldedAt >= EVENTS_PER_FOLD) {
      foldedAt = position;
      engine
          .journalCalls()
          .saveFold(
              stream, () -> new Journal.Fold(position, FOLD_VERSION, codec.write(next.stored())));
    }
    events.forEach(onStored);
  }

  @Override
  public void perform(RadarMachine.Reply reply) {
    awaitedReplies.remove().complete(reply);
  }

  @Override
  public void broke(String cause) {
    MusterException failure = new MusterException(cause);
    driver = null;
    opened = CompletableFuture.failedFuture(failure);
    onFailure.accept(cause);
    while (!awaitedReplies.isEmpty()) {
      awaitedReplies.remove().completeExceptionally(failure);
    }
  }
}
