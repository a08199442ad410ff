package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class BlockingWorkPoolTest {
  private final List<Runnable> timers = new ArrayList<>();
  private final List<String> done = new CopyOnWriteArrayList<>();
  private final BlockingWorkPool workers =
      new BlockingWorkPool(
          1,
          1,
          (delay, task) -> {
            timers.add(task);
            return () -> {};
          });

  @Test
  void workThatGetsNoThreadInTimeIsRefusedAndNeverDone() throws InterruptedException {
    CompletableFuture<String> slow = new CompletableFuture<>();
    CompletableFuture<Boolean> begun = workers.submit(() -> done.add(slow.join()));
    CompletableFuture<Boolean> waiting = workers.submit(() -> done.add("waiting"));
    CompletableFuture<Boolean> oneTooMany = workers.submit(() -> done.add("too many"));

    timers.forEach(Runnable::run);
    CompletableFuture<Boolean> next = workers.submit(() -> done.add("next"));
    slow.complete("begun");
    CompletableFuture.allOf(begun, next).join();
    workers.close();

    assertThatThrownBy(waiting::join).hasMessageContaining("busy for 30 s");
    assertThatThrownBy(oneTooMany::join).hasMessageContaining("too many requests");
    assertThat(done).containsExactly("begun", "next");
  }
}
