package dev.muster.orchestration;

import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.MusterException;
import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalFaultsTest extends VirtualRuns {
  private int appendsLeft;

  /** A journal that takes {@link #appendsLeft} appends, then gives this answer to the rest. */
  private void breakJournalWith(Supplier<CompletableFuture<Void>> fault) {
    builder.journal(
        new ForwardingJournal(Journal.inMemory()) {
          @Override
          public CompletableFuture<Void> append(List<Append> appends) {
            return appendsLeft-- <= 0 ? fault.get() : super.append(appends);
          }
        });
  }

  private static CompletableFuture<Void> diskFull() {
    return failedFuture(new JournalException(JournalException.Kind.UNAVAILABLE, "disk full"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJournalThatBreaksAtAnyAppendFailsTheRun(boolean hangs) {
    breakJournalWith(hangs ? CompletableFuture::new : JournalFaultsTest::diskFull);
    for (int allowed = 1; ; allowed++) {
      appendsLeft = allowed;
      events.clear();
      Run run = start(TEAM, GOAL);
      RunResult result = finish(run);
      assertThat(events)
          .last()
          .isEqualTo(
              result.outcome() == RunOutcome.FAILED
                  ? RunEvent.RunEnded.failedForNow(result.reason())
                  : new RunEvent.RunEnded(result.outcome(), result.reason()));
      assertThat(run.state().awaited()).isEmpty();
      assertThat(scripted.agent().openSessions()).isZero();
      if (result.outcome() == RunOutcome.COMPLETED) {
        assertThat(allowed).isGreaterThan(10);
        return;
      }
      assertThat(result.outcome()).isEqualTo(RunOutcome.FAILED);
      assertThat(result.reason()).contains("the journal could not be written");
    }
  }

  @Test
  void aRunThatCannotBeStoredDoesNotStart() {
    breakJournalWith(JournalFaultsTest::diskFull);
    assertThatThrownBy(() -> start(TEAM, GOAL))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("disk full");
    assertThat(scripted.order()).isEmpty();
    appendsLeft = 1000;
    assertEnded(run(), RunOutcome.COMPLETED, 1);
  }
}
