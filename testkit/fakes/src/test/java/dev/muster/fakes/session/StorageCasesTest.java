package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageCasesTest extends SessionFixture {
  @Test
  void aFullDiskFailsTheTurnLosesNothingAndWorksAgainWhenSpaceReturns() {
    open(
        Script.says("first"),
        Script.says("stored").pause(seconds(5)).say(" and not").hang(),
        Script.says("third"));
    turn("a");
    CompletableFuture<TurnResult> running = session.send("b");
    CompletableFuture<TurnResult> queued = session.send("queued");
    time.advance(seconds(1));
    journal.full = true;
    TurnResult failed = time.await(running);
    assertThat(List.of(failed.outcome(), failed.reason(), failed.text()))
        .containsExactly(
            TurnOutcome.FAILED,
            "the journal could not be written: the disk is full",
            "stored and not");
    assertThat(time.await(queued).outcome()).isEqualTo(TurnOutcome.FAILED);
    assertThat(agent.openSessions()).isZero();
    assertThat(turn("still full").reason()).contains("the disk is full");
    journal.full = false;
    assertThat(turn("c").text()).isEqualTo("third");
    assertThat(history())
        .containsExactly(
            "USER a", "AGENT first", "USER b", "AGENT stored <failed>", "USER c", "AGENT third");
  }

  @Test
  void aCompletionThatCannotBeStoredIsNotReportedAsOne() {
    open(Script.says("answer").pause(seconds(5)));
    time.schedule(seconds(1), () -> journal.full = true);
    assertThat(turn("a").outcome()).isEqualTo(TurnOutcome.FAILED);
  }

  @Test
  void aJournalThatNeverAnswersFailsTheTurn() {
    open(Script.says("answer"));
    journal.gate = new CompletableFuture<>();
    assertThat(timeUntil(TurnOutcome.FAILED)).isEqualTo(seconds(60));
  }

  @Test
  void aCloseThatCannotBeStoredSaysSoAndStillEndsTheAgent() {
    open(Script.says("answer"));
    turn("a");
    journal.full = true;
    assertThatThrownBy(() -> time.await(session.close()))
        .hasMessageContaining("not recorded as closed")
        .hasMessageContaining("disk is full");
    assertThat(agent.openSessions()).isZero();
  }

  @Test
  void aSessionThatCannotBeStoredDoesNotOpenAndLeavesItsNameFree() {
    journal.full = true;
    assertThatThrownBy(this::open).hasMessageContaining("the disk is full");
    journal.full = false;
    open(Script.says("ok"));
    assertThat(turn("a").text()).isEqualTo("ok");
  }

  @ParameterizedTest
  @CsvSource({
    "SessionOpened,2,{},NEWER",
    "OrderShipped,1,{},FOREIGN",
    "SessionOpened,1,'{\"session\":',DAMAGED",
    "TurnEnded,1,{},DAMAGED",
    "TurnEnded,1,null,DAMAGED"
  })
  void dataThatIsNewerForeignOrDamagedIsRefusedUntouched(
      String type, int version, String json, JournalException.Kind kind) {
    journal
        .append(
            List.of(
                Journal.Append.to(
                    "session/chat~1",
                    0,
                    List.of(new Journal.Event(type, version, time.now(), json)))))
        .join();
    List<Journal.Entry> before = journal.readForwards("session/chat~1", 0, 10).join();
    // Twice, since a refusal must not keep the lease.
    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(this::open)
          .isInstanceOfSatisfying(JournalException.class, e -> assertThat(e.kind()).isEqualTo(kind))
          .hasMessageContaining("entry 1 of session/chat~1");
    }
    assertThat(journal.readForwards("session/chat~1", 0, 10).join()).isEqualTo(before);
  }
}
