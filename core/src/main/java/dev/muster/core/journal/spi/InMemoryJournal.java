package dev.muster.core.journal.spi;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.core.journal.spi.JournalException.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A journal on the heap. Each call takes effect before it returns. Followers are completed outside
 * the lock, since what depends on them is the caller's code.
 */
final class InMemoryJournal implements Journal {
  private final Map<String, List<Entry>> entries = new HashMap<>();
  private final List<String> namesByOrdinal = new ArrayList<>();
  private final Map<String, Fold> folds = new HashMap<>();
  private final Map<String, Lease> leases = new HashMap<>();
  private final Map<String, List<Follower>> followers = new HashMap<>();
  private long lastToken;
  private boolean closed;

  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    List<Append> all = List.copyOf(appends);
    if (all.isEmpty() || all.stream().map(Append::stream).distinct().count() < all.size()) {
      throw new IllegalArgumentException("give at least one append, and at most one for a stream");
    }
    List<Runnable> wakeUps = new ArrayList<>();
    CompletableFuture<Void> result =
        change(
            () -> {
              all.forEach(append -> checkLease(append.stream(), append.lease()));
              all.forEach(this::checkPosition);
              all.forEach(this::store);
              all.forEach(append -> wakeUps(append.stream()).forEach(wakeUps::add));
            });
    wakeUps.forEach(Runnable::run);
    return result;
  }

  private void checkLease(String stream, Optional<Lease> lease) {
    if (!lease.equals(Optional.ofNullable(leases.get(stream)))) {
      throw new JournalException(
          Kind.FENCED,
          lease.isPresent()
              ? "the lease on " + stream + " has ended"
              : stream + " has a driver, and only it may append");
    }
  }

  private void checkPosition(Append append) {
    int end = entriesOf(append.stream()).size();
    if (end != append.expectedPosition()) {
      throw new JournalException(
          Kind.CONFLICT,
          append.stream() + " is at position " + end + ", not " + append.expectedPosition());
    }
  }

  private void store(Append append) {
    List<Entry> stream = entries.computeIfAbsent(append.stream(), name -> new ArrayList<>());
    if (stream.isEmpty()) {
      namesByOrdinal.add(append.stream());
    }
    append.events().forEach(event -> stream.add(new Entry(stream.size() + 1L, event)));
  }

  private Stream<Runnable> wakeUps(String stream) {
    return followers.getOrDefault(stream, List.of()).stream()
        .filter(follower -> follower.after() < entriesOf(stream).size())
        .map(
            follower -> {
              List<Entry> page = page(stream, follower.after(), follower.limit());
              return () -> follower.result().complete(page);
            });
  }

  @Override
  public CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit) {
    checkRange(stream, after, limit);
    return locked(() -> page(stream, after, limit));
  }

  @Override
  public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
    checkRange(stream, before, limit);
    return locked(
        () -> {
          List<Entry> all = entriesOf(stream);
          int newest = (int) Math.min(before - 1, all.size());
          return IntStream.iterate(newest, position -> position > 0, position -> position - 1)
              .limit(limit)
              .mapToObj(position -> all.get(position - 1))
              .toList();
        });
  }

  @Override
  public synchronized CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    checkRange(stream, after, limit);
    if (closed || after < entriesOf(stream).size()) {
      return readForwards(stream, after, limit);
    }
    Follower follower = new Follower(after, limit, new CompletableFuture<>());
    followers.computeIfAbsent(stream, name -> new ArrayList<>()).add(follower);
    follower.result().whenComplete((page, failure) -> forget(stream, follower));
    return follower.result();
  }

  private synchronized void forget(String stream, Follower follower) {
    List<Follower> waiting = followers.get(stream);
    if (waiting != null && waiting.remove(follower) && waiting.isEmpty()) {
      followers.remove(stream);
    }
  }

  @Override
  public CompletableFuture<List<Head>> streams(String prefix, long before, int limit) {
    checkRange(prefix, before, limit);
    return locked(
        () -> {
          List<Head> heads = new ArrayList<>();
          int newest = (int) Math.min(before - 1, namesByOrdinal.size());
          for (int ordinal = newest; ordinal > 0 && heads.size() < limit; ordinal--) {
            String stream = namesByOrdinal.get(ordinal - 1);
            if (!stream.isEmpty() && stream.startsWith(prefix)) {
              heads.add(new Head(stream, ordinal, entriesOf(stream).size()));
            }
          }
          return List.copyOf(heads);
        });
  }

  @Override
  public CompletableFuture<Void> saveFold(String stream, Fold fold) {
    requireNonNull(stream, "stream");
    requireNonNull(fold, "fold");
    return change(
        () -> {
          int end = entriesOf(stream).size();
          if (fold.position() > end) {
            throw new JournalException(
                Kind.CONFLICT,
                stream + " ends at " + end + ", before the fold at " + fold.position());
          }
          folds.merge(
              stream, fold, (kept, next) -> next.position() < kept.position() ? kept : next);
        });
  }

  @Override
  public CompletableFuture<Optional<Fold>> loadFold(String stream) {
    requireNonNull(stream, "stream");
    return locked(() -> Optional.ofNullable(folds.get(stream)));
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    requireNonNull(stream, "stream");
    return locked(
        () -> {
          Lease lease = new Lease(stream, ++lastToken);
          if (leases.putIfAbsent(stream, lease) != null) {
            throw new JournalException(Kind.HELD, stream + " already has a driver");
          }
          return lease;
        });
  }

  @Override
  public CompletableFuture<Void> release(Lease lease) {
    requireNonNull(lease, "lease");
    return change(() -> leases.remove(lease.stream(), lease));
  }

  @Override
  public CompletableFuture<Void> delete(Lease lease) {
    String stream = lease.stream();
    return change(
        () -> {
          checkLease(stream, Optional.of(lease));
          entries.remove(stream);
          folds.remove(stream);
          // Its place stays, since the others' places are their ordinals.
          namesByOrdinal.replaceAll(name -> name.equals(stream) ? "" : name);
        });
  }

  @Override
  public void close() {
    List<Follower> waiting;
    synchronized (this) {
      closed = true;
      waiting = followers.values().stream().flatMap(List::stream).toList();
    }
    waiting.forEach(follower -> follower.result().completeExceptionally(closedFailure()));
  }

  @Override
  public String toString() {
    return "in-memory journal";
  }

  private List<Entry> entriesOf(String stream) {
    return entries.getOrDefault(stream, List.of());
  }

  private List<Entry> page(String stream, long after, int limit) {
    List<Entry> all = entriesOf(stream);
    int from = (int) Math.min(after, all.size());
    return List.copyOf(all.subList(from, Math.min(from + limit, all.size())));
  }

  private synchronized <T extends @Nullable Object> CompletableFuture<T> locked(Supplier<T> call) {
    try {
      return closed ? failedFuture(closedFailure()) : completedFuture(call.get());
    } catch (JournalException refusal) {
      return failedFuture(refusal);
    }
  }

  private CompletableFuture<Void> change(Runnable change) {
    return locked(
        () -> {
          change.run();
          return null;
        });
  }

  private static JournalException closedFailure() {
    return new JournalException(Kind.CLOSED, "the in-memory journal is closed");
  }

  private static void checkRange(String name, long bound, int limit) {
    requireNonNull(name, "stream");
    if (bound < 0) {
      throw new IllegalArgumentException("a read cannot start at " + bound + "; give 0 or more");
    }
    if (limit < 1 || limit > MAX_PAGE) {
      throw new IllegalArgumentException("the limit is " + limit + "; give 1 to " + MAX_PAGE);
    }
  }

  private record Follower(long after, int limit, CompletableFuture<List<Entry>> result) {}
}
