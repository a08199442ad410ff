package dev.muster.checkpoint.timeline.internal;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.checkpoint.capture.internal.FolderCapturer;
import dev.muster.checkpoint.capture.internal.FolderNames;
import dev.muster.checkpoint.capture.internal.ProgressMonitor;
import dev.muster.checkpoint.snapshot.spi.SnapshotStore;
import dev.muster.core.MusterException;
import dev.muster.core.engine.internal.Engine;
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
 * respect, and with any rewind that a crash cut short recovered first. It keeps each folder's
 * {@link FolderCapturer} between calls. Thread-safe.
 */
public final class FolderLocks {
  private static final Duration RETRY = Duration.ofMillis(20);
  private static final Duration LOCK_LIMIT = Duration.ofMinutes(2);
  private static final int ATTEMPTS = 3;
  private static final int MOST_CAPTURERS = 32;

  private final Engine engine;
  private final SnapshotStore store;
  private final Timelines timelines;
  private final Function<Path, FolderCapturer> newCapturer;
  private final Function<LockedFolder, CompletableFuture<?>> recover;
  private final Map<String, CompletableFuture<?>> lastCalls = new HashMap<>();

  /** The least recently used first. */
  private final Map<String, FolderCapturer> capturers = new LinkedHashMap<>(16, 1, true);

  public FolderLocks(
      Engine engine,
      SnapshotStore store,
      Timelines timelines,
      Function<Path, FolderCapturer> newCapturer,
      Function<LockedFolder, CompletableFuture<?>> recover) {
    this.engine = engine;
    this.store = store;
    this.timelines = timelines;
    this.newCapturer = newCapturer;
    this.recover = recover;
  }

  /** The work is begun on the executor for blocking work. */
  public <T> CompletableFuture<T> withLock(
      String folder, ProgressMonitor monitor, Function<LockedFolder, CompletableFuture<T>> work) {
    return enqueue(
        folder,
        () -> {
          CompletableFuture<SnapshotStore.Lock> held = new CompletableFuture<>();
          lock(folder, monitor, 0, held);
          return held.thenCompose(
              lock ->
                  attempt(folder, monitor, work, ATTEMPTS)
                      .whenComplete((value, failure) -> lock.close()));
        });
  }

  private <T> CompletableFuture<T> enqueue(String folder, Supplier<CompletableFuture<T>> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    CompletableFuture<?> before;
    synchronized (this) {
      before = requireNonNullElse(lastCalls.put(folder, result), CompletableFuture.allOf());
    }
    before
        .handle((value, failure) -> call)
        .thenCompose(Futures::guard)
        .whenComplete(
            (value, failure) -> {
              synchronized (this) {
                lastCalls.remove(folder, result);
              }
              Futures.settle(result, value, failure);
            });
    return result;
  }

  private void lock(
      String folder,
      ProgressMonitor monitor,
      long tries,
      CompletableFuture<SnapshotStore.Lock> held) {
    engine
        .blocking(
            () -> {
              monitor.checkCancelled();
              Optional<SnapshotStore.Lock> lock = store.tryLock("folder " + folder);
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
                engine.scheduler().schedule(RETRY, () -> lock(folder, monitor, tries + 1, held));
              }
            });
  }

  /** A sweep drops objects that no entry needs yet, so a call that one overtook begins again. */
  private <T> CompletableFuture<T> attempt(
      String folder,
      ProgressMonitor monitor,
      Function<LockedFolder, CompletableFuture<T>> work,
      int left) {
    Executor executor = engine.executor();
    return engine
        .blocking(() -> new LockedFolder(folder, capturer(folder), timelines.refresh(), monitor))
        .thenCompose(
            locked ->
                Futures.guard(() -> recover.apply(locked))
                    .thenComposeAsync(recovered -> work.apply(locked), executor)
                    .exceptionallyComposeAsync(
                        failure ->
                            left > 1 && timelines.refresh() != locked.sweeps()
                                ? attempt(folder, monitor, work, left - 1)
                                : failedFuture(failure),
                        executor));
  }

  private FolderCapturer capturer(String folder) {
    Optional<String> idle;
    synchronized (this) {
      FolderCapturer open = capturers.get(folder);
      if (open != null) {
        return open;
      }
      idle =
          capturers.keySet().stream()
              .filter(other -> capturers.size() >= MOST_CAPTURERS && !lastCalls.containsKey(other))
              .findFirst();
    }
    idle.ifPresent(this::release);
    FolderCapturer opened = newCapturer.apply(FolderNames.toPath(folder));
    synchronized (this) {
      capturers.put(folder, opened);
    }
    return opened;
  }

  /** Stops watching a folder, after the calls that are already waiting for it. */
  public CompletableFuture<Void> release(String folder) {
    return enqueue(folder, () -> engine.blocking(() -> closeCapturer(folder))).thenRun(() -> {});
  }

  /** Gives whether the folder had one. */
  private boolean closeCapturer(String folder) {
    FolderCapturer open;
    synchronized (this) {
      open = capturers.remove(folder);
    }
    if (open != null) {
      open.close();
    }
    return open != null;
  }

  /** Never fails. */
  public CompletableFuture<Void> releaseAll(Predicate<String> wanted) {
    Set<String> folders;
    synchronized (this) {
      folders = new LinkedHashSet<>(capturers.keySet());
      folders.addAll(lastCalls.keySet());
    }
    return Futures.allSettled(folders.stream().filter(wanted).map(this::release).toList());
  }
}
