package dev.muster.examples.benchmarks;

import dev.muster.core.session.Session;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.TurnResult;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * What live sessions cost, when each has had one turn and is in the middle of another.
 *
 * @param threads the most that were alive at once, beyond those that the JVM had before
 * @param heapKbPerSession all that the heap grew by, the agent and the caller's futures included
 */
record SessionCost(int threads, double heapKbPerSession) {
  static SessionCost measure(Path file, int count) throws InterruptedException {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long heapBefore = liveHeap();
    threads.resetPeakThreadCount();
    int threadsBefore = threads.getThreadCount();
    long heapGrowth;
    try (EchoHost host = new EchoHost(file)) {
      List<Session> sessions = host.openMany(count);
      EchoHost.all(sessions.stream().map(session -> EchoHost.takeTurns(session, 1)));
      List<CompletableFuture<TurnResult>> turns = holdAll(sessions);
      heapGrowth = liveHeap() - heapBefore;

      WrongAnswer.unlessEqual(
          "turns that ended early", 0L, turns.stream().filter(CompletableFuture::isDone).count());
      host.agent().release();
      turns.forEach(turn -> EchoAgent.check(EchoAgent.HOLD, turn.join()));
    }
    return new SessionCost(
        threads.getPeakThreadCount() - threadsBefore, heapGrowth / 1024.0 / count);
  }

  /** Returns once every session has durably recorded its running tool. Their listeners stay. */
  private static List<CompletableFuture<TurnResult>> holdAll(List<Session> sessions)
      throws InterruptedException {
    CountDownLatch working = new CountDownLatch(sessions.size());
    List<CompletableFuture<TurnResult>> turns = new ArrayList<>();
    for (Session session : sessions) {
      session.subscribe(
          Runnable::run,
          event -> {
            if (event instanceof SessionEvent.ToolStarted) {
              working.countDown();
            }
          });
      turns.add(session.send(EchoAgent.HOLD));
    }
    if (!working.await(2, TimeUnit.MINUTES)) {
      throw new WrongAnswer(working.getCount() + " sessions never began their tool call");
    }
    return turns;
  }

  static long liveHeap() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
