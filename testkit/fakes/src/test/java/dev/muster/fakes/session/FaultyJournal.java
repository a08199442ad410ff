package dev.muster.fakes.session;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** An in-memory journal whose disk can fill, whose appends can be held, and whose host can die. */
final class FaultyJournal implements Journal {
  private final Journal real = Journal.inMemory();
  private final List<Lease> leases = new CopyOnWriteArrayList<>();
  final AtomicLong entriesRead = new AtomicLong();
  volatile boolean full;
  volatile CompletableFuture<Void> gate = CompletableFuture.allOf();

  /** Frees every lease, as the death of their holder would. */
  void hostDies() {
    leases.forEach(real::release);
  }

  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    return gate.thenCompose(
        open ->
            full
                ? failedFuture(
                    new JournalException(JournalException.Kind.UNAVAILABLE, "the disk is full"))
                : real.append(appends));
  }

  @Override
  public CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit) {
    return real.readForwards(stream, after, limit).thenApply(this::counted);
  }

  @Override
  public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
    return real.readBackwards(stream, before, limit).thenApply(this::counted);
  }

  private List<Entry> counted(List<Entry> entries) {
    entriesRead.addAndGet(entries.size());
    return entries;
  }

  @Override
  public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    return real.follow(stream, after, limit);
  }

  @Override
  public CompletableFuture<List<Head>> streams(String prefix, long before, int limit) {
    return real.streams(prefix, before, limit);
  }

  @Override
  public CompletableFuture<Void> saveFold(String stream, Fold fold) {
    return real.saveFold(stream, fold);
  }

  @Override
  public CompletableFuture<Optional<Fold>> loadFold(String stream) {
    return real.loadFold(stream);
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    return real.acquire(stream)
        .thenApply(
            lease -> {
              leases.add(lease);
              return lease;
            });
  }

  @Override
  public CompletableFuture<Void> release(Lease lease) {
    return real.release(lease);
  }

  @Override
  public Duration downtime() {
    return real.downtime();
  }

  @Override
  public void close() {
    real.close();
  }
}
