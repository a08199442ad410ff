package dev.muster.http;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.orchestration.RunLog;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The sources of runs' event streams. Thread-safe.
 *
 * <p>A client is no more than a cursor, which is also its last event's id, and what follows a
 * cursor is read from the journal. So there is no buffer to fall out of, and a restart forgets
 * nothing. Only the cost is shared: clients at one cursor wait on one read and get the same bytes,
 * and the latest batches are kept for those who come a little later. All who have caught up are at
 * one cursor, whichever way they came.
 */
final class RunFeeds {
  private static final int BATCH_BYTES = 256 * 1024;
  private static final long KEPT_BYTES = 16L * 1024 * 1024;
  private static final long BATCH_OVERHEAD = 512;

  private record Position(String project, String run, String cursor) {}

  private record Batch(SseFrames frames, String cursor) {
    long weight() {
      return frames.bytes().capacity() + BATCH_OVERHEAD;
    }
  }

  private record Read(
      CompletableFuture<List<RunLog.Entry>> entries, Set<CompletableFuture<Batch>> waiters) {}

  private final Executor executor;
  private final Map<Position, Read> reads = new HashMap<>();
  private final Map<Position, Batch> kept = new LinkedHashMap<>();
  private long keptBytes;

  RunFeeds(Executor executor) {
    this.executor = executor;
  }

  /** Blocks while it checks the id. */
  EventStream.Source follow(String project, RunLog log, String lastEventId) {
    return log.has(lastEventId).join()
        ? new Follower(project, log, lastEventId, false)
        : new Follower(project, log, RunLog.START, true);
  }

  private final class Follower implements EventStream.Source {
    private final String project;
    private final RunLog log;
    private volatile String cursor;
    private boolean mustReload;

    Follower(String project, RunLog log, String cursor, boolean mustReload) {
      this.project = project;
      this.log = log;
      this.cursor = cursor;
      this.mustReload = mustReload;
    }

    @Override
    public CompletableFuture<SseFrames> next() {
      if (mustReload) {
        mustReload = false;
        String reason = "the Last-Event-ID is not one of this run's, so all follows from the start";
        return completedFuture(SseFrames.of(SseFrames.notice("reload", reason)));
      }
      CompletableFuture<Batch> batch =
          after(new Position(project, log.started().run(), cursor), log);
      CompletableFuture<SseFrames> frames =
          batch.thenApply(
              read -> {
                cursor = read.cursor();
                return read.frames();
              });
      frames.whenComplete((done, cancelled) -> batch.cancel(false));
      return frames;
    }
  }

  private CompletableFuture<Batch> after(Position position, RunLog log) {
    CompletableFuture<Batch> waiter = new CompletableFuture<>();
    Read read;
    boolean first;
    synchronized (this) {
      Batch known = kept.get(position);
      if (known != null) {
        return completedFuture(known);
      }
      first = !reads.containsKey(position);
      read =
          reads.computeIfAbsent(position, at -> new Read(log.follow(at.cursor()), new HashSet<>()));
      read.waiters().add(waiter);
    }
    if (first) {
      read.entries()
          .thenApplyAsync(this::encode, executor)
          .whenComplete((batch, failure) -> deliver(position, read, batch, failure));
    }
    waiter.whenComplete((batch, failure) -> leave(position, read, waiter));
    return waiter;
  }

  private Batch encode(List<RunLog.Entry> entries) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    String cursor = RunLog.START;
    for (int i = 0; i < entries.size() && bytes.size() < BATCH_BYTES; i++) {
      cursor = entries.get(i).cursor();
      bytes.writeBytes(
          SseFrames.event("id: " + cursor, WireJson.bytes(EventJson.of(entries.get(i)))));
    }
    return new Batch(SseFrames.of(bytes.toByteArray()), cursor);
  }

  private void deliver(
      Position position, Read read, @Nullable Batch batch, @Nullable Throwable failure) {
    List<CompletableFuture<Batch>> waiters;
    synchronized (this) {
      reads.remove(position, read);
      waiters = List.copyOf(read.waiters());
      if (batch != null && kept.putIfAbsent(position, batch) == null) {
        keptBytes += batch.weight();
        for (Iterator<Batch> oldest = kept.values().iterator(); keptBytes > KEPT_BYTES; ) {
          keptBytes -= oldest.next().weight();
          oldest.remove();
        }
      }
    }
    for (CompletableFuture<Batch> waiter : waiters) {
      if (batch != null) {
        waiter.complete(batch);
      } else {
        waiter.completeExceptionally(requireNonNull(failure));
      }
    }
  }

  /** The last to leave stops the wait on the journal. */
  @SuppressWarnings("CollectionUndefinedEquality") // A waiter is equal only to itself.
  private void leave(Position position, Read read, CompletableFuture<Batch> waiter) {
    boolean last;
    synchronized (this) {
      read.waiters().remove(waiter);
      last = read.waiters().isEmpty() && reads.remove(position, read);
    }
    if (last) {
      read.entries().cancel(false);
    }
  }
}
