package dev.muster.core.internal;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins futures. */
public final class Futures {
  private Futures() {}

  /** Calls an asynchronous port so that a throw, or a null, becomes a failed future. */
  public static <T> CompletableFuture<T> guard(Supplier<? extends CompletionStage<T>> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      call.get().whenComplete((value, failure) -> settle(result, value, failure));
    } catch (Throwable e) {
      result.completeExceptionally(e);
    }
    return result;
  }

  /** Completes a future with another's outcome. */
  public static <T> void settle(CompletableFuture<T> future, T value, @Nullable Throwable failure) {
    if (failure == null) {
      future.complete(value);
    } else {
      future.completeExceptionally(Failures.unwrap(failure));
    }
  }

  /** Completes when all have, and then fails if any has. */
  public static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
  }

  /** Completes when all have, whether or not they failed. */
  public static CompletableFuture<Void> allSettled(List<? extends CompletableFuture<?>> futures) {
    return all(futures).exceptionally(failure -> null);
  }

  /** As {@code thenApply}, but cancelling the result cancels the source too. */
  public static <T, R> CompletableFuture<R> map(
      CompletableFuture<T> source, Function<T, R> change) {
    return cancelling(source, source.thenApply(change));
  }

  /** Gives the result, and cancels the source if the result is cancelled. */
  public static <R> CompletableFuture<R> cancelling(
      CompletableFuture<?> source, CompletableFuture<R> result) {
    result.whenComplete(
        (value, failure) -> {
          if (result.isCancelled()) {
            source.cancel(false);
          }
        });
    return result;
  }
}
