package dev.muster.harness;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.muster.core.MusterException;
import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What every {@link Scheduler} must do, in real time or virtual. Extend it in a JUnit 5 test. */
@Timeout(30)
@SuppressWarnings("exports") // Only those who extend a contract need JUnit.
public abstract class SchedulerContract {
  private static final Duration SOON = Duration.ofMillis(20);
  private static final Duration LATER = Duration.ofMillis(200);

  protected SchedulerContract() {}

  /** A scheduler with nothing to do. It is asked for once in a test. */
  protected abstract Scheduler scheduler();

  @Test
  final void tasksRunInOrderAndNeverInsideTheCallThatSubmitsThem() {
    Scheduler scheduler = scheduler();
    List<Integer> ran = new ArrayList<>();
    CompletableFuture<List<Integer>> done = new CompletableFuture<>();
    scheduler.execute(
        () -> {
          IntStream.range(1, 100).forEach(number -> scheduler.execute(() -> ran.add(number)));
          scheduler.execute(() -> done.complete(ran));
          ran.add(0);
        });
    assertEquals(IntStream.range(0, 100).boxed().toList(), scheduler.await(done));
  }

  @Test
  final void timersFireInTheOrderOfTheirTimesAndNotEarly() {
    Scheduler scheduler = scheduler();
    Instant start = scheduler.now();
    CompletableFuture<Instant> soon = new CompletableFuture<>();
    CompletableFuture<Boolean> later = new CompletableFuture<>();
    scheduler.schedule(SOON, () -> soon.complete(scheduler.now()));
    scheduler.schedule(LATER, () -> later.complete(soon.isDone()));
    assertTrue(scheduler.await(later), "the later timer fired first");
    assertFalse(soon.join().isBefore(start.plus(SOON.dividedBy(2))), "a timer fired early");
  }

  @Test
  final void aCancelledTimerNeverFiresAndMayBeCancelledAgain() {
    Scheduler scheduler = scheduler();
    AtomicBoolean fired = new AtomicBoolean();
    CompletableFuture<Boolean> later = new CompletableFuture<>();
    scheduler.execute(
        () -> {
          Scheduler.Timer timer = scheduler.schedule(SOON, () -> fired.set(true));
          timer.cancel();
          timer.cancel();
          scheduler.schedule(LATER, () -> later.complete(fired.get()));
        });
    assertFalse(scheduler.await(later), "a cancelled timer fired");
  }

  @Test
  final void awaitThrowsWhatTheFutureFailedWith() {
    Scheduler scheduler = scheduler();
    MusterException failure = new MusterException("broken");
    CompletableFuture<String> future = new CompletableFuture<>();
    scheduler.execute(() -> future.completeExceptionally(failure));
    assertSame(failure, assertThrows(MusterException.class, () -> scheduler.await(future)));
  }

  @Test
  final void awaitInsideATaskIsRefused() {
    Scheduler scheduler = scheduler();
    CompletableFuture<Throwable> thrown =
        CompletableFuture.runAsync(() -> scheduler.await(new CompletableFuture<>()), scheduler)
            .handle((done, failure) -> failure);
    assertInstanceOf(IllegalStateException.class, scheduler.await(thrown).getCause());
  }
}
