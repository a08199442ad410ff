package dev.muster.core.journal.spi;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Append-only streams of events: the one stored truth about sessions and runs.
 *
 * <p>Every method may be called from any thread and returns without blocking. A future fails with a
 * {@link JournalException} when the store refuses or is broken; bad arguments throw {@link
 * IllegalArgumentException} at once. Calls take effect in the order in which one thread made them.
 * Stream names are opaque, case-sensitive text. Positions count from 1 with no gaps; a stream that
 * was never appended to is empty and at position 0. Reading needs no lease. A negative position and
 * a limit below 1 are bad arguments. A future may complete on the journal's own thread, so its
 * callbacks must not block; cancelling one undoes nothing. The test kit's {@code JournalContract}
 * checks an implementation.
 */
public interface Journal extends AutoCloseable {
  /** The most entries or streams that one read may ask for. */
  int MAX_PAGE = 1000;

  /** A new, empty journal that lives only as long as this object. It starts no thread. */
  static Journal inMemory() {
    return new InMemoryJournal();
  }

  /**
   * Appends to one stream or several, all or nothing. Once the future completes the events survive
   * a crash. It fails with {@link JournalException.Kind#FENCED} if a stream has a lease that the
   * append does not carry, or the append carries one that has ended; otherwise with {@link
   * JournalException.Kind#CONFLICT} if a stream is not at the expected position.
   *
   * @param appends at least one, and at most one for each stream
   */
  CompletableFuture<Void> append(List<Append> appends);

  /** Up to {@code limit} entries whose position is above {@code after}, oldest first. */
  CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit);

  /**
   * Up to {@code limit} entries whose position is below {@code before}, newest first. Pass {@link
   * Long#MAX_VALUE} to start at the end.
   */
  CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit);

  /**
   * As {@link #readForwards}, but completes only when there is at least one entry, whichever
   * process appends it. Cancel the future to stop waiting. A follower asks again from the last
   * position that it got, so it misses nothing and sets its own pace.
   */
  CompletableFuture<List<Entry>> follow(String stream, long after, int limit);

  /**
   * Up to {@code limit} streams that hold events and whose names start with the prefix, the most
   * recently begun first.
   *
   * @param before only streams with a lower {@link Head#ordinal}; {@link Long#MAX_VALUE} for all
   */
  CompletableFuture<List<Head>> streams(String prefix, long before, int limit);

  /**
   * Keeps a fold for a stream, in place of any at the same or an earlier position; one that is
   * older than the fold kept is dropped. Fails with {@link JournalException.Kind#CONFLICT} if its
   * position is past the stream's end.
   */
  CompletableFuture<Void> saveFold(String stream, Fold fold);

  /** The fold kept for a stream. */
  CompletableFuture<Optional<Fold>> loadFold(String stream);

  /**
   * Makes the caller a stream's one driver, until it releases the lease, this journal is closed or
   * its process dies. Fails at once with {@link JournalException.Kind#HELD} while there is another;
   * a dead holder's lease is taken with no wait. A store on a network also counts as dead a holder
   * that it has lost touch with, and after a restart may wait to learn whether it has. The stream
   * need not exist.
   */
  CompletableFuture<Lease> acquire(String stream);

  /** Ends a lease. Does nothing if it has ended, even if the stream has a newer one. */
  CompletableFuture<Void> release(Lease lease);

  /**
   * Deletes a stream's events and fold, so that it is as if never begun. The lease stays. It fails
   * with {@link JournalException.Kind#FENCED} if the lease has ended. By default a journal cannot
   * delete, and fails with {@link JournalException.Kind#UNAVAILABLE}.
   */
  default CompletableFuture<Void> delete(Lease lease) {
    return CompletableFuture.failedFuture(
        new JournalException(
            JournalException.Kind.UNAVAILABLE, "this journal cannot delete " + lease.stream()));
  }

  /**
   * How long, in all, calls have been held back to wait for a store that was out of reach. It grows
   * during such a wait and never falls. Muster leaves this time out of its time limits, so a
   * journal that waits must itself give up in the end. By default zero.
   */
  default Duration downtime() {
    return Duration.ZERO;
  }

  /**
   * Finishes the calls already made, ends this journal's leases and stops its threads. Waiting
   * followers and later calls fail with {@link JournalException.Kind#CLOSED}. May block. Safe to
   * repeat.
   */
  @Override
  void close();

  /**
   * An event as it is stored. A journal gives back exactly what it was given.
   *
   * @param version the version of this type's format, from 1
   * @param at when it happened; cut to whole milliseconds
   */
  record Event(String type, int version, Instant at, String json) {
    public Event {
      requireNonNull(type, "type");
      requireNonNull(json, "json");
      at = Instant.ofEpochMilli(at.toEpochMilli());
      if (version < 1) {
        throw new IllegalArgumentException(
            "an event's version is " + version + "; it counts from 1");
      }
    }
  }

  /** An event at its place in a stream. */
  record Entry(long position, Event event) {}

  /**
   * Events for the end of one stream.
   *
   * @param expectedPosition the position of the stream's last event; 0 for a new stream
   */
  record Append(String stream, long expectedPosition, List<Event> events, Optional<Lease> lease) {
    public Append {
      events = List.copyOf(events);
      if (stream.isEmpty() || events.isEmpty() || expectedPosition < 0) {
        throw new IllegalArgumentException(
            "an append needs a stream, a position of 0 or more and at least one event");
      }
      if (lease.isPresent() && !lease.get().stream().equals(stream)) {
        throw new IllegalArgumentException(
            "the lease is for " + lease.get().stream() + ", not " + stream);
      }
    }

    /** An append to a stream that has no driver. */
    public static Append to(String stream, long expectedPosition, List<Event> events) {
      return new Append(stream, expectedPosition, events, Optional.empty());
    }

    /** An append by a stream's driver. */
    public static Append under(Lease lease, long expectedPosition, List<Event> events) {
      return new Append(lease.stream(), expectedPosition, events, Optional.of(lease));
    }
  }

  /**
   * Where a stream stands.
   *
   * @param ordinal higher for a stream that was begun later
   * @param position that of its last event
   */
  record Head(String stream, long ordinal, long position) {}

  /** The state that a stream's events fold to, up to and including a position. Only a shortcut. */
  record Fold(long position, int version, String json) {}

  /**
   * The right to append to a stream.
   *
   * @param token higher than that of every earlier lease on the stream
   */
  record Lease(String stream, long token) {}
}
