package dev.muster.harness;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * One host's handle on the {@link Disk}. Calls take effect in order, as the port promises, so a
 * slow append holds up those behind it, and a crash loses them all.
 */
final class HostJournal implements Journal {
  private static final Duration APPEND_LIMIT = Duration.ofMinutes(1);

  private final World world;
  private final Host host;
  private final Journal journal;
  private final Deque<Runnable> waiting = new ArrayDeque<>();
  private final Set<Lease> leases = new LinkedHashSet<>();
  private boolean stalled;
  private boolean failed;

  HostJournal(World world, Host host, Journal journal) {
    this.world = world;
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
    List<Stored> events = new ArrayList<>();
    for (Append append : appends) {
      for (Event event : append.events()) {
        long decided = world.time.millisAt(event.at());
        events.add(new Stored(append.stream(), event.type(), event.json(), decided));
      }
    }
    long asked = world.time.millis();
    CompletableFuture<Void> result = new CompletableFuture<>();
    Runnable land =
        () -> {
          journal.append(appends).join();
          events.forEach(world.disk::landed);
        };
    inOrder(
        () -> {
          Disk.Fault fault = world.disk.faultForNextAppend().orElse(null);
          long delay = fault == null ? 0 : fault.delay().toMillis();
          boolean late = world.time.millis() + delay - asked >= APPEND_LIMIT.toMillis();
          if (late || (fault != null && !fault.acknowledged())) {
            failed = true;
            Runnable cutOff = () -> appends.forEach(append -> world.turns.cutOff(append.stream()));
            cutOff.run();
            // Again for the turns that begin in this very append.
            result.whenComplete((done, failure) -> cutOff.run());
          }
          if (fault == null) {
            settle(result, land);
          } else {
            spoil(fault, land, result);
          }
        });
    return result;
  }

  private void spoil(Disk.Fault fault, Runnable land, CompletableFuture<Void> result) {
    world.log.fault(fault.name());
    world.turns.journalSlowed(fault.delay());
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
  public CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit) {
    return call(() -> journal.readForwards(stream, after, limit).join());
  }

  @Override
  public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
    return call(() -> journal.readBackwards(stream, before, limit).join());
  }

  @Override
  public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    throw new UnsupportedOperationException("one host runs at a time, so there is none to follow");
  }

  @Override
  public CompletableFuture<List<Head>> streams(String prefix, long before, int limit) {
    return call(() -> journal.streams(prefix, before, limit).join());
  }

  @Override
  public CompletableFuture<Void> saveFold(String stream, Fold fold) {
    return call(() -> journal.saveFold(stream, fold).join());
  }

  @Override
  public CompletableFuture<Optional<Fold>> loadFold(String stream) {
    return call(() -> journal.loadFold(stream).join());
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    return call(
        () -> {
          Lease lease = journal.acquire(stream).join();
          leases.add(lease);
          return lease;
        });
  }

  @Override
  public CompletableFuture<Void> release(Lease lease) {
    return call(
        () -> {
          leases.remove(lease);
          return journal.release(lease).join();
        });
  }

  /** Ends the leases, as the death of their holder does. */
  @Override
  public void close() {
    leases.forEach(lease -> journal.release(lease).join());
    leases.clear();
  }

  private <T> CompletableFuture<T> call(Supplier<T> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    inOrder(() -> settle(result, () -> result.complete(call.get())));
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
