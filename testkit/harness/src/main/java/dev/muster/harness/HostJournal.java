package dev.muster.harness;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One host's handle on the {@link SimulatedDisk}. Calls take effect in order, as the port promises,
 * so a slow append holds up those behind it, and a crash loses them all.
 */
final class HostJournal extends ForwardingJournal {
  private static final Duration APPEND_LIMIT = Duration.ofMinutes(1);

  private final SimulatedEnvironment environment;
  private final SimulatedHost host;
  private final Journal journal;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private final Set<Lease> leases = new LinkedHashSet<>();
  private boolean stalled;
  private boolean failed;

  HostJournal(SimulatedEnvironment environment, SimulatedHost host, Journal journal) {
    super(journal);
    this.environment = environment;
    this.host = host;
    this.journal = journal;
  }

  boolean isStalled() {
    return stalled;
  }

  /** Whether this host has had cause to tell a caller that the journal failed. */
  boolean hasFailed() {
    return failed;
  }

  Set<Lease> leases() {
    return leases;
  }

  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    List<StoredEvent> events = new ArrayList<>();
    for (Append append : appends) {
      for (Event event : append.events()) {
        long decided = environment.time.millisAt(event.at());
        events.add(new StoredEvent(append.stream(), event.type(), event.json(), decided));
      }
    }
    long asked = environment.time.millis();
    CompletableFuture<Void> result = new CompletableFuture<>();
    Runnable land =
        () -> {
          journal.append(appends).join();
          events.forEach(environment.disk::landed);
        };
    inOrder(
        () -> {
          SimulatedDisk.Fault fault = environment.disk.faultForNextAppend().orElse(null);
          long delay = fault == null ? 0 : fault.delay().toMillis();
          boolean late = environment.time.millis() + delay - asked >= APPEND_LIMIT.toMillis();
          if (late || (fault != null && !fault.acknowledged())) {
            failed = true;
            Runnable cutOff =
                () -> appends.forEach(append -> environment.turns.cutOff(append.stream()));
            cutOff.run();
            // Again for the turns that begin in this very append.
            result.whenComplete((done, failure) -> cutOff.run());
          }
          if (fault == null) {
            settle(result, land);
          } else {
            applyFault(fault, land, result);
          }
        });
    return result;
  }

  private void applyFault(
      SimulatedDisk.Fault fault, Runnable land, CompletableFuture<Void> result) {
    environment.log.fault(fault.name());
    environment.turns.journalSlowed(fault.delay());
    stalled = true;
    Runnable attempt =
        () -> {
          if (fault.lands()) {
            land.run();
          }
          if (!fault.acknowledged()) {
            throw new JournalException(JournalException.Kind.UNAVAILABLE, "the disk is full");
          }
        };
    host.schedule(
        fault.delay(),
        () -> {
          settle(result, attempt);
          stalled = false;
          while (!stalled && !waiting.isEmpty()) {
            waiting.removeFirst().run();
          }
        });
  }

  @Override
  public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    throw new UnsupportedOperationException("one host runs at a time, so there is none to follow");
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    return forward(
        () -> {
          Lease lease = journal.acquire(stream).join();
          leases.add(lease);
          return CompletableFuture.completedFuture(lease);
        });
  }

  @Override
  public CompletableFuture<Void> release(Lease lease) {
    return forward(
        () -> {
          leases.remove(lease);
          return journal.release(lease);
        });
  }

  /** The real journal's would be in real time, and no two trials would be alike. */
  @Override
  public Duration downtime() {
    return Duration.ZERO;
  }

  /** Ends the leases, as the death of their holder does. */
  @Override
  public void close() {
    leases.forEach(lease -> journal.release(lease).join());
    leases.clear();
  }

  /** Waits for the real journal, so that its threads never run the engine. */
  @Override
  protected <T extends @Nullable Object> CompletableFuture<T> forward(
      Supplier<CompletableFuture<T>> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    inOrder(() -> settle(result, () -> result.complete(call.get().join())));
    return result;
  }

  private void inOrder(Runnable call) {
    if (stalled || !waiting.isEmpty()) {
      waiting.addLast(call);
    } else {
      call.run();
    }
  }

  private static void settle(CompletableFuture<?> result, Runnable call) {
    try {
      call.run();
      result.complete(null);
    } catch (CompletionException | JournalException e) {
      result.completeExceptionally(e);
    }
  }
}
