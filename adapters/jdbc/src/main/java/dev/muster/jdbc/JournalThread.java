package dev.muster.jdbc;

import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A journal's queue and the one thread that empties it. */
final class JournalThread {
  static final int MOST_WAITING = 65_536;
  private static final int MOST_IN_A_TRANSACTION = 1024;

  private final Database database;
  private final Transactions transactions;
  private final Followers followers;
  private final Deque<JournalCall<?>> queue = new ArrayDeque<>();
  private @Nullable Thread thread;
  private boolean closed;

  JournalThread(Database database, Transactions transactions, Followers followers) {
    this.database = database;
    this.transactions = transactions;
    this.followers = followers;
  }

  <T extends @Nullable Object> CompletableFuture<T> submit(JournalCall<T> call) {
    return submit(call, () -> {});
  }

  /** If the call fails, {@code ifFailed} runs before the caller learns of it. */
  <T extends @Nullable Object> CompletableFuture<T> submit(JournalCall<T> call, Runnable ifFailed) {
    call.written().forEach(database::checkName);
    // The journal's own callbacks hang on the original, which a caller must not be able to cancel.
    CompletableFuture<T> copy = new CompletableFuture<>();
    call.result()
        .whenComplete(
            (value, failure) -> {
              if (failure == null) {
                copy.complete(value);
              } else {
                ifFailed.run();
                copy.completeExceptionally(failure);
              }
            });
    enqueue(call).ifPresent(call::fail);
    return copy;
  }

  private synchronized Optional<JournalException> enqueue(JournalCall<?> call) {
    if (closed) {
      return Optional.of(JournalFailures.closed(database));
    }
    if (queue.size() >= MOST_WAITING) {
      return Optional.of(
          JournalFailures.of(
              Kind.UNAVAILABLE, database, MOST_WAITING + " calls are already waiting"));
    }
    if (thread == null) {
      Thread started = new Thread(null, this::work, "muster-journal", 0, false);
      started.setDaemon(true);
      started.start();
      thread = started;
    }
    queue.add(call);
    notifyAll();
    return Optional.empty();
  }

  private void work() {
    try (database) {
      for (List<JournalCall<?>> calls = take(); calls != null; calls = take()) {
        database.keepAlive();
        transactions.run(calls);
        followers.pollIfDue();
      }
    } finally {
      // The queue is empty unless an error is ending this thread; nobody may wait for it then.
      List<JournalCall<?>> left;
      synchronized (this) {
        closed = true;
        left = List.copyOf(queue);
      }
      JournalException failure = JournalFailures.closed(database);
      left.forEach(call -> call.fail(failure));
      followers.failAll(failure);
    }
  }

  /** The calls that wait; none if other work is due; null once closed and drained. */
  private synchronized @Nullable List<JournalCall<?>> take() {
    while (queue.isEmpty()) {
      if (closed) {
        return null;
      }
      long nanos =
          Math.min(followers.nanosToPoll().orElse(Long.MAX_VALUE), database.nanosToKeepAlive());
      if (nanos <= 0) {
        break;
      }
      try {
        TimeUnit.NANOSECONDS.timedWait(this, nanos);
      } catch (InterruptedException ignored) {
        // A callback may have left the flag set. Only close() ends this thread.
      }
    }
    List<JournalCall<?>> calls = new ArrayList<>();
    while (!queue.isEmpty() && calls.size() < MOST_IN_A_TRANSACTION) {
      calls.add(queue.remove());
    }
    return calls;
  }

  void close() {
    Thread running;
    synchronized (this) {
      closed = true;
      running = thread;
      notifyAll();
    }
    database.stopWaiting();
    if (running == null || running.equals(Thread.currentThread())) {
      return;
    }
    boolean interrupted = false;
    while (running.isAlive()) {
      try {
        running.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public String toString() {
    return "journal " + database;
  }
}
