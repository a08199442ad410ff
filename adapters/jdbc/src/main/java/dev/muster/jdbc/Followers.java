package dev.muster.jdbc;

import dev.muster.core.journal.spi.Journal.Entry;
import dev.muster.core.journal.spi.JournalException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Those who wait for a stream to grow. A follower looks again when this handle has appended to its
 * stream, or when a poll shows that another handle may have. Looks run on the journal's thread;
 * only cancelling comes from others.
 */
final class Followers {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Transactions transactions;
  private final Map<String, Set<Follower>> waiting = new HashMap<>();
  private final Set<Follower> due = new LinkedHashSet<>();
  private long nextPoll = System.nanoTime();

  Followers(Transactions transactions) {
    this.transactions = transactions;
  }

  Follower create(String stream, Supplier<JournalCall<List<Entry>>> read) {
    Follower follower = new Follower(stream, read);
    follower.result.whenComplete((page, failure) -> remove(follower));
    return follower;
  }

  synchronized void grew(Set<String> streams) {
    streams.forEach(stream -> due.addAll(waiting.getOrDefault(stream, Set.of())));
  }

  /** How long until {@link #pollIfDue} has a poll to make; empty while nobody waits. */
  synchronized OptionalLong nanosToPoll() {
    return waiting.isEmpty() ? OptionalLong.empty() : OptionalLong.of(nextPoll - System.nanoTime());
  }

  /** Polls if it is time to, and has those look again who may now find something. */
  void pollIfDue() {
    if (nanosToPoll().orElse(1) <= 0) {
      grew(transactions.poll(followed()));
      nextPoll = System.nanoTime() + POLL_NANOS;
    }
    List<JournalCall<?>> reads = new ArrayList<>();
    synchronized (this) {
      due.forEach(follower -> reads.add(follower.read()));
      due.clear();
    }
    transactions.run(reads);
  }

  private synchronized Set<String> followed() {
    return Set.copyOf(waiting.keySet());
  }

  void failAll(JournalException failure) {
    all().forEach(follower -> follower.result.completeExceptionally(failure));
  }

  private synchronized List<Follower> all() {
    return waiting.values().stream().flatMap(Set::stream).toList();
  }

  private synchronized void add(Follower follower) {
    if (!follower.result.isDone()) {
      waiting.computeIfAbsent(follower.stream, stream -> new LinkedHashSet<>()).add(follower);
    }
  }

  private synchronized void remove(Follower follower) {
    Set<Follower> others = waiting.get(follower.stream);
    if (others != null && others.remove(follower) && others.isEmpty()) {
      waiting.remove(follower.stream);
    }
  }

  /** One call to {@code follow}. */
  final class Follower {
    private final String stream;
    private final Supplier<JournalCall<List<Entry>>> read;
    private final CompletableFuture<List<Entry>> result = new CompletableFuture<>();

    private Follower(String stream, Supplier<JournalCall<List<Entry>>> read) {
      this.stream = stream;
      this.read = read;
    }

    CompletableFuture<List<Entry>> result() {
      return result;
    }

    /** A read that completes this follower, or else leaves it waiting. */
    JournalCall<List<Entry>> read() {
      JournalCall<List<Entry>> call = read.get();
      call.result()
          .whenComplete(
              (page, failure) -> {
                if (failure != null) {
                  result.completeExceptionally(failure);
                } else if (page.isEmpty()) {
                  add(this);
                } else {
                  result.complete(page);
                }
              });
      return call;
    }
  }
}
