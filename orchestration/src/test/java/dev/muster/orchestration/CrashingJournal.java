package dev.muster.orchestration;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One store, and handles on it whose hosts can die. */
final class CrashingJournal {
  private final Journal store = Journal.inMemory();
  private final List<Journal.Lease> leases = new CopyOnWriteArrayList<>();

  Journal store() {
    return store;
  }

  /** A handle that fails every append from the first one that the test picks. */
  Journal failingFrom(Predicate<List<Journal.Append>> last) {
    AtomicBoolean dead = new AtomicBoolean();
    return new ForwardingJournal(store) {
      @Override
      public CompletableFuture<Lease> acquire(String stream) {
        return super.acquire(stream)
            .whenComplete((lease, failure) -> Stream.ofNullable(lease).forEach(leases::add));
      }

      @Override
      public CompletableFuture<Void> append(List<Append> appends) {
        if (dead.get() || last.test(appends)) {
          dead.set(true);
          return failedFuture(
              new JournalException(JournalException.Kind.UNAVAILABLE, "the disk is full"));
        }
        return super.append(appends);
      }
    };
  }

  /** A handle that fails from the n-th event of this type on. */
  Journal failingAt(String type, int n) {
    AtomicInteger seen = new AtomicInteger();
    return failingFrom(
        appends ->
            appends.stream()
                .flatMap(append -> append.events().stream())
                .anyMatch(event -> event.type().equals(type) && seen.incrementAndGet() == n));
  }

  Journal healthy() {
    return failingFrom(appends -> false);
  }

  /** Frees every lease, as the death of their holder would. */
  void hostDies() {
    leases.forEach(store::release);
  }

  List<Journal.Entry> entries(String run) {
    return store.readForwards("run/" + run, 0, Journal.MAX_PAGE).join();
  }
}
