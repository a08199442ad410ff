package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunOutcome;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThreadsTest extends GitRuns {
  @Test
  void closingDuringATurnCommitsItsWorkAndLeavesNoThread() throws InterruptedException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    CountDownLatch written = new CountDownLatch(1);
    scripted.plays(
        "implementer",
        Script.empty().write("menu", "tea").run(folder -> written.countDown()).hang());
    Run run;
    try (Muster muster = muster(user.root())) {
      run = start(muster);
      written.await();
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .filteredOn(thread -> thread.getName().startsWith("muster"))
        .isSubsetOf(before);
    assertThat(run.result().join().reason()).isEqualTo("the host shut down");
    assertThat(user.files(branch(run.await()))).contains("menu");
  }

  @Test
  void listenersThatBlockDoNotHoldTheRun() {
    CompletableFuture<Void> release = new CompletableFuture<>();
    try (Muster muster = muster(user.root())) {
      Run run = start(muster);
      IntStream.range(0, 6).forEach(i -> run.subscribe(Runnable::run, event -> release.join()));
      assertThat(run.await().outcome()).isEqualTo(RunOutcome.COMPLETED);
      release.complete(null);
    }
  }
}
