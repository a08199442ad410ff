package dev.muster.examples.hosts;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.journal.spi.JournalException.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * A host's own {@link Journal}: one append-only file, which one handle at a time may open, and all
 * of whose events are also held in memory. Folds are only a shortcut, so they are not stored. One
 * thread does all the work, in the order of the calls.
 */
final class FileJournal implements Journal {
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private final Map<String, List<Entry>> streams = new LinkedHashMap<>();
  private final Map<String, Fold> folds = new HashMap<>();
  private final Map<String, Lease> leases = new HashMap<>();
  private final List<Follower> followers = new ArrayList<>();
  private final CommitLog log;

  private record Follower(
      String stream, long after, int limit, CompletableFuture<List<Entry>> page) {}

  FileJournal(Path file) throws IOException {
    log = new CommitLog(file);
    try {
      log.replay(this::apply);
    } catch (IOException | RuntimeException e) {
      log.close();
      throw e;
    }
  }

  @Override
  public CompletableFuture<Void> append(List<Append> given) {
    List<Append> appends = List.copyOf(given);
    if (appends.isEmpty()
        || appends.stream().map(Append::stream).distinct().count() < appends.size()) {
      throw new IllegalArgumentException("give at least one append, and one at most for a stream");
    }
    return run(
        () -> {
          for (Append a : appends) {
            require(
                Objects.equals(a.lease().orElse(null), leases.get(a.stream())),
                Kind.FENCED,
                a.stream());
          }
          for (Append a : appends) {
            require(a.expectedPosition() == entries(a.stream()).size(), Kind.CONFLICT, a.stream());
          }
          log.commit(appends);
          apply(appends);
          followers.removeIf(this::answer);
        });
  }

  @Override
  public CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit) {
    checkPage(after, limit);
    return call(() -> forwards(stream, after, limit));
  }

  @Override
  public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
    checkPage(before, limit);
    return call(
        () -> {
          List<Entry> all = entries(stream);
          int last = (int) Math.min(before - 1, all.size()) - 1;
          return IntStream.iterate(last, i -> i >= 0, i -> i - 1)
              .limit(limit)
              .mapToObj(all::get)
              .toList();
        });
  }

  @Override
  public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    checkPage(after, limit);
    Follower follower = new Follower(stream, after, limit, new CompletableFuture<>());
    call(() -> answer(follower) || followers.add(follower))
        .exceptionally(follower.page()::completeExceptionally);
    return follower.page();
  }

  @Override
  public CompletableFuture<List<Head>> streams(String prefix, long before, int limit) {
    checkPage(before, limit);
    return call(
        () -> {
          Deque<Head> heads = new ArrayDeque<>();
          streams.forEach((name, all) -> heads.push(new Head(name, heads.size() + 1L, all.size())));
          return heads.stream()
              .filter(head -> head.ordinal() < before && head.stream().startsWith(prefix))
              .limit(limit)
              .toList();
        });
  }

  @Override
  public CompletableFuture<Void> saveFold(String stream, Fold fold) {
    return run(
        () -> {
          require(fold.position() <= entries(stream).size(), Kind.CONFLICT, stream);
          folds.merge(
              stream, fold, (kept, given) -> given.position() < kept.position() ? kept : given);
        });
  }

  @Override
  public CompletableFuture<Optional<Fold>> loadFold(String stream) {
    return call(() -> Optional.ofNullable(folds.get(stream)));
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    return call(
        () -> {
          require(!leases.containsKey(stream), Kind.HELD, stream);
          // An empty commit gives a token that is higher than any before, even in an earlier life.
          Lease lease = new Lease(stream, log.commit(List.of()));
          leases.put(stream, lease);
          return lease;
        });
  }

  @Override
  public CompletableFuture<Void> release(Lease lease) {
    return run(() -> leases.remove(lease.stream(), lease));
  }

  @Override
  public void close() {
    synchronized (this) {
      if (!thread.isShutdown()) {
        run(this::finish).whenComplete((done, failure) -> closed.complete(null));
        thread.shutdown();
      }
    }
    closed.join();
  }

  private void finish() throws IOException {
    followers.forEach(follower -> follower.page().completeExceptionally(closedError()));
    log.close();
  }

  private void apply(List<Append> appends) {
    for (Append append : appends) {
      List<Entry> all = streams.computeIfAbsent(append.stream(), name -> new ArrayList<>());
      append.events().forEach(event -> all.add(new Entry(all.size() + 1L, event)));
    }
  }

  /** Returns whether the follower has stopped waiting. */
  private boolean answer(Follower follower) {
    List<Entry> page = forwards(follower.stream(), follower.after(), follower.limit());
    return follower.page().isDone() || (!page.isEmpty() && follower.page().complete(page));
  }

  private List<Entry> forwards(String stream, long after, int limit) {
    List<Entry> all = entries(stream);
    int from = (int) Math.min(after, all.size());
    return List.copyOf(all.subList(from, Math.min(from + limit, all.size())));
  }

  private List<Entry> entries(String stream) {
    return streams.getOrDefault(stream, List.of());
  }

  private CompletableFuture<Void> run(Work work) {
    return CompletableFuture.allOf(
        call(
            () -> {
              work.run();
              return true;
            }));
  }

  private synchronized <T> CompletableFuture<T> call(Callable<T> work) {
    if (thread.isShutdown()) {
      return CompletableFuture.failedFuture(closedError());
    }
    CompletableFuture<T> result = new CompletableFuture<>();
    thread.execute(
        () -> {
          try {
            result.complete(work.call());
          } catch (JournalException e) {
            result.completeExceptionally(e);
          } catch (Exception e) {
            result.completeExceptionally(
                new JournalException(Kind.UNAVAILABLE, "the journal failed: " + e, e));
          }
        });
    return result;
  }

  private static void require(boolean condition, Kind otherwise, String stream) {
    if (!condition) {
      throw new JournalException(otherwise, "the call on " + stream + " was refused: " + otherwise);
    }
  }

  private static void checkPage(long position, int limit) {
    if (position < 0 || limit < 1 || limit > MAX_PAGE) {
      throw new IllegalArgumentException("there is no page of " + limit + " at " + position);
    }
  }

  private static JournalException closedError() {
    return new JournalException(Kind.CLOSED, "the journal is closed");
  }

  private interface Work {
    void run() throws IOException;
  }
}
