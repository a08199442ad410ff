package dev.muster.core.engine.internal;

import dev.muster.core.MusterException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns what a port threw into words for an outcome. */
public final class Failures {
  private Failures() {}

  /** The exception inside the wrappers that futures add. */
  public static Throwable unwrap(Throwable failure) {
    Throwable cause = failure.getCause();
    boolean wrapper =
        failure instanceof CompletionException || failure instanceof ExecutionException;
    return wrapper && cause != null ? unwrap(cause) : failure;
  }

  /** Our own exceptions' messages stand alone; any other needs its class to make sense. */
  public static String describe(Throwable failure) {
    Throwable cause = unwrap(failure);
    String message = cause.getMessage();
    if (message == null) {
      return cause.getClass().getSimpleName();
    }
    return cause instanceof MusterException
        ? message
        : cause.getClass().getSimpleName() + ": " + message;
  }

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
      future.completeExceptionally(unwrap(failure));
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
}
