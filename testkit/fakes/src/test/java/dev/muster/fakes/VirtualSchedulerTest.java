package dev.muster.fakes;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.core.time.spi.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VirtualSchedulerTest {
  private final VirtualScheduler time = new VirtualScheduler();
  private final Instant start = time.now();
  private final List<String> log = new ArrayList<>();

  private Runnable note(String name) {
    return () -> log.add(name + "@" + Duration.between(start, time.now()).toSeconds());
  }

  @Test
  void tasksRunByTimeAndThenInOrderOfSubmission() {
    time.schedule(ofSeconds(5), note("c"));
    time.schedule(ofSeconds(5), note("d"));
    time.schedule(ofSeconds(6), note("e"));
    time.execute(() -> time.execute(note("b")));
    time.execute(note("a"));
    assertThat(log).isEmpty();
    time.runUntilIdle();
    assertThat(log).containsExactly("a@0", "b@0");
    time.advance(ofSeconds(5));
    assertThat(log).containsExactly("a@0", "b@0", "c@5", "d@5");
    assertThat(time.runNext()).isTrue();
    assertThat(time.runNext()).isFalse();
    assertThat(log).endsWith("e@6");
  }

  @Test
  void aCancelledTimerIsGone() {
    Scheduler.Timer timer = time.schedule(ofSeconds(1), note("never"));
    time.execute(note("task"));
    assertThat(time.pendingTimers()).isOne();
    timer.cancel();
    timer.cancel();
    assertThat(time.pendingTimers()).isZero();
    time.advance(ofSeconds(2));
    assertThat(log).containsExactly("task@0");
    assertThat(time.now()).isEqualTo(start.plusSeconds(2));
  }

  @Test
  void aClockJumpMovesNoTimer() {
    time.schedule(ofSeconds(10), note("timer"));
    time.jumpClock(ofSeconds(100));
    time.advance(ofSeconds(9));
    assertThat(log).isEmpty();
    time.jumpClock(ofSeconds(-200));
    time.advance(ofSeconds(1));
    assertThat(log).containsExactly("timer@-90");
  }

  @Test
  void timersFireLateAfterASuspension() {
    time.schedule(ofSeconds(20), note("second"));
    time.schedule(ofSeconds(10), note("first"));
    time.suspend(ofSeconds(60));
    assertThat(log).isEmpty();
    time.runUntilIdle();
    assertThat(log).containsExactly("first@60", "second@60");
    assertThatIllegalArgumentException().isThrownBy(() -> time.suspend(ofSeconds(-1)));
  }

  @Test
  void awaitGoesNoFurtherThanItMust() {
    var result = new CompletableFuture<String>();
    time.schedule(ofHours(1), () -> result.complete("done"));
    time.schedule(ofHours(2), note("later"));
    assertThat(time.await(result)).isEqualTo("done");
    assertThat(time.now()).isEqualTo(start.plus(ofHours(1)));
    assertThat(log).isEmpty();
  }

  @Test
  void awaitThrowsWhatTheFutureFailedWith() {
    var failure = new MusterException("no");
    assertThatThrownBy(() -> time.await(failedFuture(failure))).isSameAs(failure);
  }

  @Test
  void aWaitThatCouldNeverEndIsRefused() {
    var never = new CompletableFuture<String>();
    assertThatIllegalStateException()
        .isThrownBy(() -> time.await(never))
        .withMessageContaining("nothing is left");
    time.execute(() -> time.await(never));
    assertThatIllegalStateException()
        .isThrownBy(time::runUntilIdle)
        .withMessageContaining("own scheduler");
    repeat(ofHours(1));
    assertThatIllegalStateException()
        .isThrownBy(() -> time.await(never))
        .withMessageContaining("7 days");
    repeat(Duration.ZERO);
    assertThatIllegalStateException()
        .isThrownBy(() -> time.await(never))
        .withMessageContaining("no time passing");
  }

  private void repeat(Duration every) {
    time.schedule(every, () -> repeat(every));
  }

  @Test
  void anInterruptEndsAWaitAndStaysSet() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> time.await(new CompletableFuture<>()))
        .isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void whatATaskThrowsReachesTheTestAndTheRestCanStillRun() {
    var failure = new AssertionError("from a task");
    time.execute(
        () -> {
          throw failure;
        });
    time.execute(note("next"));
    assertThatThrownBy(time::runUntilIdle).isSameAs(failure);
    time.runUntilIdle();
    assertThat(log).containsExactly("next@0");
  }

  @Test
  void anyThreadMaySubmit() {
    IntStream.range(0, 10_000).parallel().forEach(i -> time.execute(note("task")));
    time.runUntilIdle();
    assertThat(log).hasSize(10_000);
  }
}
