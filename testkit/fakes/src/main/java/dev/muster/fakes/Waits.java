package dev.muster.fakes;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Bounded waits, which fail the test in words. */
final class Waits {
  private Waits() {}

  /** The result. A failure of the future fails the test. */
  static <T> T resultOf(CompletionStage<T> stage, Duration limit, String what) {
    Throwable failure = failureOf(stage, limit, what).orElse(null);
    if (failure != null) {
      throw new AssertionError(what + " failed: " + failure, failure);
    }
    return stage.toCompletableFuture().join();
  }

  /** What the future failed with; empty if it succeeded. */
  static Optional<Throwable> failureOf(CompletionStage<?> stage, Duration limit, String what) {
    try {
      stage.toCompletableFuture().get(limit.toNanos(), TimeUnit.NANOSECONDS);
      return Optional.empty();
    } catch (ExecutionException e) {
      return Optional.of(Objects.requireNonNullElse(e.getCause(), e));
    } catch (CancellationException e) {
      return Optional.of(e);
    } catch (TimeoutException e) {
      throw new AssertionError(what + " did not finish in " + limit.toMillis() + " ms", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted while waiting for " + what, e);
    }
  }
}
