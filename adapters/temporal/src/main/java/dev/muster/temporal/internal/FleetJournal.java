package dev.muster.temporal.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The shared journal, as sessions on a fleet need it. Thread-safe.
 *
 * <p>It takes no lease from the store, where a worker that is cut off from Temporal alone would
 * keep one from its successor. Temporal says who drives. What fences the loser is the position of
 * its next append: once an append has failed, its lease is over.
 */
final class FleetJournal extends ForwardingJournal {
  private final AtomicLong tokens = new AtomicLong();
  private final Set<Lease> live = ConcurrentHashMap.newKeySet();

  FleetJournal(Journal store) {
    super(store);
  }

  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    List<Lease> leases = appends.stream().flatMap(append -> append.lease().stream()).toList();
    if (!live.containsAll(leases)) {
      return failedFuture(
          new JournalException(JournalException.Kind.FENCED, "this worker's lease is over"));
    }
    return super.append(
            appends.stream()
                .map(
                    append ->
                        Append.to(append.stream(), append.expectedPosition(), append.events()))
                .toList())
        .whenComplete(
            (done, failure) -> {
              if (failure != null) {
                leases.forEach(live::remove);
              }
            });
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    Lease lease = new Lease(stream, tokens.incrementAndGet());
    live.add(lease);
    return completedFuture(lease);
  }

  @Override
  public CompletableFuture<Void> release(Lease lease) {
    live.remove(lease);
    return CompletableFuture.allOf();
  }

  /** The store would not know the lease. */
  @Override
  public CompletableFuture<Void> delete(Lease lease) {
    return failedFuture(
        new JournalException(
            JournalException.Kind.UNAVAILABLE, "this journal cannot delete " + lease.stream()));
  }

  /** The store is the host's. */
  @Override
  public void close() {}
}
