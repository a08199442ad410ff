package dev.muster.core.engine.internal;

import dev.muster.core.internal.Failures;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.machine.domain.Step;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds a machine and keeps the order that the journal demands: a step's effects run only when its
 * events, and all before them, are durable.
 *
 * <p>The machine does not wait for the journal. Steps taken while one append is under way go out
 * together in the next. If an append fails they are all forgotten, as in a crash, and this driver
 * is finished. All but {@link #tell} runs on the scheduler.
 */
public final class JournalDriver<S, I, E, F> {
  private static final Logger LOG = LoggerFactory.getLogger(JournalDriver.class);

  /** The machine, and what becomes of its steps. */
  public interface Owner<S, I, E, F> {
    Step<S, E, F> next(S state, I input, Instant now);

    /** A step is durable. Its effects follow. */
    void stored(S state, List<E> events);

    void perform(F effect);

    /** Nothing after the last stored step will be stored or performed. */
    void broke(String cause);
  }

  private record PendingStep<S, E, F>(Step<S, E, F> step, Instant at) {}

  private final Engine engine;
  private final EventCodec<E> codec;
  private final Journal.Lease lease;
  private final Owner<S, I, E, F> owner;
  private List<PendingStep<S, E, F>> waiting = new ArrayList<>();
  private S state;
  private long position;
  private boolean appending;
  private boolean broken;

  public JournalDriver(
      Engine engine,
      EventCodec<E> codec,
      Journal.Lease lease,
      StreamFold.Folded<S> from,
      Owner<S, I, E, F> owner) {
    this.engine = engine;
    this.codec = codec;
    this.lease = lease;
    this.owner = owner;
    this.state = from.state();
    this.position = from.position();
  }

  /** The position of the last event that the owner has been told of. */
  public long position() {
    return position;
  }

  /** Gives the machine an input, later and in order. Any thread may call this. */
  public void tell(I input) {
    engine.scheduler().execute(() -> take(input));
  }

  /** Gives the machine an input now. Not for use inside an owner's callback. */
  public void take(I input) {
    guarded(
        () -> {
          Instant now = engine.scheduler().now();
          Step<S, E, F> step = owner.next(state, input, now);
          state = step.state();
          waiting.add(new PendingStep<>(step, now));
          store();
        });
  }

  /** Takes no more input, and drops the steps that are not yet stored. */
  public void abandon() {
    broken = true;
    waiting.clear();
  }

  private void store() {
    if (appending || waiting.isEmpty()) {
      return;
    }
    List<PendingStep<S, E, F>> batch = waiting;
    waiting = new ArrayList<>();
    List<Journal.Event> events = new ArrayList<>();
    batch.forEach(
        pending ->
            pending
                .step()
                .events()
                .forEach(event -> events.add(codec.encode(event, pending.at()))));
    if (events.isEmpty()) {
      performEffects(batch);
      return;
    }
    appending = true;
    Journal.Append append = Journal.Append.under(lease, position, events);
    engine
        .journalCalls()
        .timed(() -> engine.journal().append(List.of(append)))
        .whenCompleteAsync(
            (done, failure) -> guarded(() -> appended(batch, failure)), engine.scheduler());
  }

  private void appended(List<PendingStep<S, E, F>> batch, @Nullable Throwable failure) {
    if (failure != null) {
      breakDown("the journal could not be written: " + Failures.describe(failure));
      return;
    }
    appending = false;

    performEffects(batch);
    store();
  }

  private void performEffects(List<PendingStep<S, E, F>> batch) {
    for (PendingStep<S, E, F> pending : batch) {
      position += pending.step().events().size();
      owner.stored(pending.step().state(), pending.step().events());
      pending.step().effects().forEach(owner::perform);
    }
  }

  /** A fault of ours must end in an outcome too, not in a caller who waits for ever. */
  private void guarded(Runnable work) {
    try {
      if (!broken) {
        work.run();
      }
    } catch (RuntimeException | AssertionError e) {
      LOG.error("The driver of {} failed", lease.stream(), e);
      breakDown("internal error: " + Failures.describe(e));
    } catch (Error e) {
      // First, since the heap may be what has run out, and a future's callback would swallow it.
      waiting.clear();
      engine.report(e);
      LOG.error("The driver of {} failed", lease.stream(), e);
      breakDown("internal error: " + Failures.describe(e));
    }
  }

  /** Ends this driver as a failed append does. */
  public void breakDown(String cause) {
    if (!broken) {
      abandon();
      owner.broke(cause);
    }
  }
}
