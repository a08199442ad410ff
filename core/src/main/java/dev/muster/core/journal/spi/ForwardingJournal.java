package dev.muster.core.journal.spi;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A journal that passes every call on to another. Extend it to log, measure or fail some calls:
 * override those, or {@link #forward} for all that return a future.
 */
public abstract class ForwardingJournal implements Journal {
  private final Journal target;

  protected ForwardingJournal(Journal target) {
    this.target = requireNonNull(target, "target");
  }

  /**
   * Makes one call on the other journal. An override that returns another future must pass its
   * cancellation on, or a cancelled {@link #follow} goes on waiting there.
   */
  protected <T extends @Nullable Object> CompletableFuture<T> forward(
      Supplier<CompletableFuture<T>> call) {
    return call.get();
  }

  @Override
  public CompletableFuture<Void> append(List<Append> appends) {
    return forward(() -> target.append(appends));
  }

  @Override
  public CompletableFuture<List<Entry>> readForwards(String stream, long after, int limit) {
    return forward(() -> target.readForwards(stream, after, limit));
  }

  @Override
  public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
    return forward(() -> target.readBackwards(stream, before, limit));
  }

  @Override
  public CompletableFuture<List<Entry>> follow(String stream, long after, int limit) {
    return forward(() -> target.follow(stream, after, limit));
  }

  @Override
  public CompletableFuture<List<Head>> streams(String prefix, long before, int limit) {
    return forward(() -> target.streams(prefix, before, limit));
  }

  @Override
  public CompletableFuture<Void> saveFold(String stream, Fold fold) {
    return forward(() -> target.saveFold(stream, fold));
  }

  @Override
  public CompletableFuture<Optional<Fold>> loadFold(String stream) {
    return forward(() -> target.loadFold(stream));
  }

  @Override
  public CompletableFuture<Lease> acquire(String stream) {
    return forward(() -> target.acquire(stream));
  }

  @Override
  public CompletableFuture<Void> release(Lease lease) {
    return forward(() -> target.release(lease));
  }

  @Override
  public CompletableFuture<Void> delete(Lease lease) {
    return forward(() -> target.delete(lease));
  }

  @Override
  public Duration downtime() {
    return target.downtime();
  }

  @Override
  public void close() {
    target.close();
  }

  @Override
  public String toString() {
    return target.toString();
  }
}
