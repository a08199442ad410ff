package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A journal that holds its calls for longer than any limit of a call, or of an agent's silence. */
class JournalOutageTest extends VirtualRuns {
  private static final Duration OUTAGE = Duration.ofMinutes(25);

  private final Journal real = Journal.inMemory();
  private final Deque<Runnable> held = new ArrayDeque<>();
  private Duration past = Duration.ZERO;
  private Instant downSince;
  private int callsLeft;
  private Journal waiting;

  @BeforeEach
  void useAJournalThatWaits() {
    waiting =
        new ForwardingJournal(real) {
          @Override
          public Duration downtime() {
            return downSince == null ? past : past.plus(Duration.between(downSince, time.now()));
          }

          @Override
          protected <T> CompletableFuture<T> forward(Supplier<CompletableFuture<T>> call) {
            return whenUp(call.get());
          }
        };
    builder.journal(waiting);
  }

  private <T> CompletableFuture<T> whenUp(CompletableFuture<T> call) {
    if (callsLeft-- == 0) {
      downSince = time.now();
      time.schedule(OUTAGE, this::comeBack);
    }
    if (downSince == null) {
      return call;
    }
    CompletableFuture<Void> back = new CompletableFuture<>();
    held.add(() -> back.complete(null));
    return back.thenCompose(up -> call);
  }

  private void comeBack() {
    past = past.plus(OUTAGE);
    downSince = null;
    while (!held.isEmpty()) {
      held.remove().run();
    }
  }

  @Test
  void anOutageAtAnyCallOnlyDelaysTheRun() {
    callsLeft = -1;
    RunResult undisturbed = run();
    int calls = -1 - callsLeft;
    assertThat(calls).isGreaterThan(20);
    for (int before = 0; before < calls; before++) {
      callsLeft = before;
      RunResult result = run();
      assertThat(turns(result)).as("down after %d calls", before).isEqualTo(turns(undisturbed));
      assertEnded(result, RunOutcome.COMPLETED, 1);
      time.advance(OUTAGE);
    }
    assertThat(past).isEqualTo(OUTAGE.multipliedBy(calls));
  }

  @Test
  void closingGivesUpOnAnOutageOnceAndLeavesNoLeaseInASharedJournal() {
    scripted.answers("implementer", n -> Script.empty().hang());
    builder.sharedJournal(waiting);
    for (int before = 0; before < 4; before++) {
      callsLeft = -1;
      Muster closed = builder.build();
      Run run = closed.start(TEAM, GOAL);
      time.runUntilIdle();
      callsLeft = before;
      Instant began = time.now();
      closed.close();

      assertThat(downSince).as("down after %d calls", before).isNotNull();
      assertThat(Duration.between(began, time.now())).isLessThan(Duration.ofSeconds(15));
      assertThat(scripted.agent().openSessions()).isZero();
      time.advance(OUTAGE);
      assertThat(run.await().outcome()).isIn(RunOutcome.FAILED, RunOutcome.CANCELLED);
      assertThat(real.streams("", Long.MAX_VALUE, 100).join())
          .isNotEmpty()
          .allSatisfy(head -> real.release(real.acquire(head.stream()).join()).join());
    }
  }

  private static List<String> turns(RunResult run) {
    return run.turns().stream()
        .map(turn -> turn.member() + " " + turn.outcome() + " " + turn.result().reason())
        .toList();
  }
}
