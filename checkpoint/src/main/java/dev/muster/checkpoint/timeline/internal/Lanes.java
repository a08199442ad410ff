package dev.muster.checkpoint.timeline.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.checkpoint.workspace.internal.Job;
import dev.muster.checkpoint.workspace.internal.Workspace;
import dev.muster.core.MusterException;
import dev.muster.core.internal.Futures;
import dev.muster.core.text.internal.Excerpts;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Gives each call its folder: after this process's earlier calls, under a lock that other processes
 * respect, and with any rewind that a crash cut short settled first. Thread-safe.
 */
public final class Lanes {
  private static final Duration RETRY = Duration.ofMillis(20);
  private static final Duration LOCK_LIMIT = Duration.ofMinutes(2);
  private static final int ATTEMPTS = 3;
  private static final int MOST_WORKSPACES = 32;

  private final Parts parts;
  private final Function<Path, Workspace> opener;
  private final Function<Lane, CompletableFuture<?>> settle;
  private final Map<String, CompletableFuture<?>> tails = new HashMap<>();

  /** The least recently used first. */
  private final Map<String, Workspace> workspaces = new LinkedHashMap<>(16, 1, true);

  public Lanes(
      Parts parts, Function<Path, Workspace> opener, Function<Lane, CompletableFuture<?>> settle) {
    this.parts = parts;
    this.opener = opener;
    this.settle = settle;
  }

  /** The work is begun on the executor for blocking work. */
  public <T> CompletableFuture<T> run(
      String folder, Job job, Function<Lane, CompletableFuture<T>> work) {
    return inTurn(
        folder, () -> lock(folder, job).thenCompose(lock -> holding(lock, folder, job, work)));
  }

  private <T> CompletableFuture<T> inTurn(String folder, Supplier<CompletableFuture<T>> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    CompletableFuture<?> before;
    synchronized (this) {
      before = tails.put(folder, result);
    }
    Runnable begin =
        () ->
            Futures.guard(call)
                .whenComplete(
                    (value, failure) -> {
                      synchronized (this) {
                        tails.remove(folder, result);
                      }
                      Futures.settle(result, value, failure);
                    });
    if (before == null) {
      begin.run();
    } else {
      before.whenComplete((value, failure) -> begin.run());
    }
    return result;
  }

  private CompletableFuture<SnapshotStore.Lock> lock(String folder, Job job) {
    CompletableFuture<SnapshotStore.Lock> held = new CompletableFuture<>();
    lock(folder, job, 0, held);
    return held;
  }

  private void lock(
      String folder, Job job, long tries, CompletableFuture<SnapshotStore.Lock> held) {
    parts
        .blocking(
            () -> {
              job.check();
              Optional<SnapshotStore.Lock> lock = parts.store.tryLock("folder " + folder);
              if (lock.isEmpty() && tries > LOCK_LIMIT.dividedBy(RETRY)) {
                throw new MusterException(
                    "another process has been at work on the checkpoints of "
                        + folder
                        + " for "
                        + Excerpts.duration(LOCK_LIMIT));
              }
              return lock;
            })
        .whenComplete(
            (lock, failure) -> {
              if (failure != null) {
                held.completeExceptionally(failure);
              } else if (lock.isPresent()) {
                held.complete(lock.get());
              } else {
                parts.engine.scheduler().schedule(RETRY, () -> lock(folder, job, tries + 1, held));
              }
            });
  }

  private <T> CompletableFuture<T> holding(
      SnapshotStore.Lock lock, String folder, Job job, Function<Lane, CompletableFuture<T>> work) {
    return attempt(folder, job, work, ATTEMPTS).whenComplete((value, failure) -> lock.close());
  }

  /** A sweep drops objects that no note needs yet, so a call that one overtook begins again. */
  private <T> CompletableFuture<T> attempt(
      String folder, Job job, Function<Lane, CompletableFuture<T>> work, int left) {
    Executor executor = parts.engine.executor();
    return parts
        .blocking(() -> new Lane(parts, folder, workspace(folder), job))
        .thenCompose(
            lane ->
                Futures.guard(() -> settle.apply(lane))
                    .thenComposeAsync(settled -> work.apply(lane), executor)
                    .exceptionallyComposeAsync(
                        failure ->
                            left > 1 && parts.catalog.refresh() != lane.sweeps
                                ? attempt(folder, job, work, left - 1)
                                : failedFuture(failure),
                        executor));
  }

  private Workspace workspace(String folder) {
    Optional<String> idle;
    synchronized (this) {
      Workspace open = workspaces.get(folder);
      if (open != null) {
        return open;
      }
      idle =
          workspaces.keySet().stream()
              .filter(other -> workspaces.size() >= MOST_WORKSPACES && !tails.containsKey(other))
              .findFirst();
    }
    idle.ifPresent(this::release);
    Workspace opened = opener.apply(Parts.path(folder));
    synchronized (this) {
      workspaces.put(folder, opened);
    }
    return opened;
  }

  /** Stops watching a folder, after the calls that are already waiting for it. */
  public CompletableFuture<Boolean> release(String folder) {
    return inTurn(
        folder,
        () ->
            parts.blocking(
                () -> {
                  Workspace open;
                  synchronized (this) {
                    open = workspaces.remove(folder);
                  }
                  if (open != null) {
                    open.close();
                  }
                  return true;
                }));
  }

  /** Never fails. */
  public CompletableFuture<Void> releaseAll(Predicate<String> wanted) {
    Set<String> folders;
    synchronized (this) {
      folders = new LinkedHashSet<>(workspaces.keySet());
      folders.addAll(tails.keySet());
    }
    return Futures.allSettled(folders.stream().filter(wanted).map(this::release).toList());
  }
}
