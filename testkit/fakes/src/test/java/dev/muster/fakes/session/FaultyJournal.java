package dev.muster.fakes.session;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** An in-memory journal whose disk can fill, whose appends can be held, and whose host can die. */
final class FaultyJournal extends ForwardingJournal {
  private final List<Lease> leases = new CopyOnWriteArrayList<>();
  final AtomicLong entriesRead = new AtomicLong();
  volatile boolean full;
  volatile CompletableFuture<Void> gate = CompletableFuture.allOf();

  FaultyJournal() {
    super(Journal.inMemory());
  }

  /** Frees every lease, as the death of their holder would. */
  void hostDies() {
    leases.forEach(this::release);
  }

  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    return gate.thenCompose(
        open ->
            full
                ? failedFuture(
                    new JournalException(JournalException.Kind.UNAVAILABLE, "the disk is full"))
                : super.append(appends));
  }

  @Override
  public CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit) {
    return super.readForwards(stream, after, limit).thenApply(this::counted);
  }

  @Override
  public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
    return super.readBackwards(stream, before, limit).thenApply(this::counted);
  }

  private List<Entry> counted(List<Entry> entries) {
    entriesRead.addAndGet(entries.size());
    return entries;
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    return super.acquire(stream)
        .thenApply(
            lease -> {
              leases.add(lease);
              return lease;
            });
  }
}
