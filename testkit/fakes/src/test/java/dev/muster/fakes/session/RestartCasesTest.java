package dev.muster.fakes.session;

import static dev.muster.core.turn.domain.TurnOutcome.COMPLETED;
import static dev.muster.core.turn.domain.TurnOutcome.INTERRUPTED;
import static dev.muster.core.turn.domain.TurnOutcome.STALLED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.session.spi.TurnHook;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.fakes.VirtualScheduler;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestartCasesTest extends SessionFixture {
  private final VirtualScheduler later = new VirtualScheduler();

  /** The first host's scheduler is never run again, which is all that a kill does to it. */
  private Session crashAndReopen(Agent with, String name) {
    time.runUntilIdle();
    journal.hostDies();
    later.jumpClock(Duration.ofDays(1));
    return later.await(host(later).open(SessionOptions.builder(name, with, folder).build()));
  }

  private Session crashInMidTurn(ScriptedAgent scripted) {
    open(scripted, options -> options);
    session.send("t1", Prompt.of("ask"), Budget.none());
    time.advance(seconds(1));
    return crashAndReopen(agent, "chat");
  }

  private TurnResult again(Session reopened) {
    return later.await(reopened.send("t1", Prompt.of("ask"), Budget.none()));
  }

  private Duration timeUntilStalled(Session reopened) {
    Instant start = later.now();
    assertThat(again(reopened).outcome()).isEqualTo(STALLED);
    return Duration.between(start, later.now());
  }

  @Test
  void aTurnThatCannotBeReattachedToIsInterruptedAtOnceWithItsText() {
    Session reopened = crashInMidTurn(ScriptedAgent.of(Script.says("half").hang()));
    assertThat(reopened.state().lastResult().orElseThrow().outcome()).isEqualTo(INTERRUPTED);
    assertThat(again(reopened).text()).isEqualTo("half");
    assertThat(agent.opened()).hasSize(1);
  }

  @Test
  void aReattachedTurnFinishesWithAllOfItsTextAndIsNotSentAgain() {
    Session reopened =
        crashInMidTurn(
            ScriptedAgent.of(Script.says("half, ").pause(seconds(20)).say("the rest"))
                .outlivingItsHost());
    TurnResult result = again(reopened);
    assertThat(List.of(result.outcome(), result.text()))
        .containsExactly(COMPLETED, "half, the rest");
    assertThat(agent.requests()).hasSize(1);
  }

  @Test
  void theHooksOfAReattachedTurnHearOfItAndOfItsLaterCalls() {
    open(
        ScriptedAgent.of(Script.empty().pause(seconds(20)).tool(BUILD, "ok").say("done"))
            .outlivingItsHost(),
        options -> options);
    session.send("t1", Prompt.of("ask"), Budget.none());
    time.advance(seconds(1));
    journal.hostDies();
    later.jumpClock(Duration.ofDays(1));
    List<String> received = new ArrayList<>();
    TurnHook hook =
        new TurnHook() {
          @Override
          public CompletionStage<Void> reattached(Context turn) {
            received.add(turn.turn());
            return CompletableFuture.allOf();
          }

          @Override
          public CompletionStage<Void> after(Context turn, TurnResult result) {
            turn.toolCalls().forEach(call -> received.add(call.id()));
            return CompletableFuture.allOf();
          }
        };

    again(
        later.await(
            host(later).open(SessionOptions.builder("chat", agent, folder).hook(hook).build())));

    assertThat(received).containsExactly("t1", BUILD.id());
  }

  @Test
  void aSilentReattachedTurnHasThirtySecondsFromTheRestartEvenWithAToolOpen() {
    Session reopened =
        crashInMidTurn(
            ScriptedAgent.of(Script.empty().emit(new AgentEvent.ToolStarted(BUILD)).hang())
                .outlivingItsHost());
    assertThat(timeUntilStalled(reopened)).isEqualTo(seconds(30));
  }

  @Test
  void aReattachedTurnThatSpeaksHasTenMinutes() {
    Script script = Script.empty().pause(seconds(10)).say("still here").hang();
    Session reopened = crashInMidTurn(ScriptedAgent.of(script).outlivingItsHost());
    assertThat(timeUntilStalled(reopened)).isEqualTo(seconds(9 + 600));
  }

  @Test
  void aFinishedTurnIsNotRepeatedUnderItsId() {
    Session reopened = crashInMidTurn(ScriptedAgent.of(Script.says("done"), Script.says("twice")));
    assertThat(again(reopened).text()).isEqualTo("done");
    assertThat(agent.requests()).hasSize(1);
  }

  @Test
  void queuedPromptsSurvive() {
    open(Script.empty().hang(), Script.says("second"));
    session.send("a");
    session.send("t1", Prompt.of("ask"), Budget.none());
    assertThat(again(crashAndReopen(agent, "chat")).text()).isEqualTo("second");
  }

  @Test
  void anAgentThatLostTheSessionGetsTheHistoryAndTheTotalsCarryOver() {
    open(Script.says("one").emit(new AgentEvent.Used(Usage.of(3, 4))));
    turn("a");
    Instant created = session.state().opened().orElseThrow().at();
    ScriptedAgent forgetful =
        ScriptedAgent.of(Script.says("two").emit(new AgentEvent.Used(Usage.of(1, 1))));
    Session reopened = crashAndReopen(forgetful, "chat");
    assertThat(later.await(reopened.send("b")).notices())
        .singleElement()
        .asString()
        .contains("could not be resumed");
    assertThat(forgetful.opened().get(0).resumeId()).contains("scripted-1");
    assertThat(lines(forgetful.opened().get(0).history())).containsExactly("USER a", "AGENT one");
    assertThat(reopened.state().usage()).contains(Usage.of(4, 5));
    assertThat(reopened.state().opened().orElseThrow().at()).isEqualTo(created);
  }

  @Test
  void anAgentSessionThatNeverCompletedATurnIsNotResumed() {
    open(Script.empty().fail("down"), Script.says("up"));
    turn("a");
    later.await(crashAndReopen(agent, "chat").send("b"));
    assertThat(agent.opened().get(1).resumeId()).isEmpty();
  }

  @Test
  void aSessionThatWasNeverPromptedIsStillThere() {
    open();
    Session reopened = crashAndReopen(agent, "CHAT");
    assertThat(reopened.id()).isEqualTo(session.id());
    assertThat(reopened.state().opened()).isEqualTo(session.state().opened());
  }

  @Test
  void aClosedSessionStaysClosedAndANewOneTakesItsName() {
    open(Script.says("old"));
    turn("a");
    time.await(session.close());
    Session next = crashAndReopen(agent, "Chat");
    assertThat(next.id()).isNotEqualTo(session.id());
    assertThat(later.await(next.history()).messages()).isEmpty();
    assertThat(time.await(sessions.report(session.id(), false)).state()).isEqualTo("closed");
    assertThat(history()).containsExactly("USER a", "AGENT old");
  }

  @Test
  void aHostThatShutsDownLeavesItsSessionsToBeOpenedAgain() {
    open(Script.says("one"));
    turn("a");
    sessions.close();
    Session reopened =
        later.await(host(later).open(SessionOptions.builder("chat", agent, folder).build()));
    assertThat(later.await(reopened.history()).messages()).hasSize(2);
  }

  @Test
  void aSecondDriverIsRefusedAtOnceAndMayStillRead() {
    open(Script.says("one"));
    turn("a");
    Sessions second = host(later);
    Instant start = later.now();
    assertThatThrownBy(
            () -> later.await(second.open(SessionOptions.builder("ChAt", agent, folder).build())))
        .isInstanceOfSatisfying(
            JournalException.class, e -> assertThat(e.kind()).isEqualTo(JournalException.Kind.HELD))
        .hasMessage("a session named 'ChAt' is open already");
    assertThat(later.now()).isEqualTo(start);
    assertThat(later.await(second.history(session.id(), Long.MAX_VALUE, 10)).messages()).hasSize(2);
  }

  @Test
  void namesThatLookAlikeInAnIdAreDifferentSessions() {
    agent = ScriptedAgent.of();
    assertThat(
            Stream.of("a", "a~1", "a.b", "a_2eb", "a/b", "a%", "ä")
                .map(
                    name ->
                        time.await(
                                sessions.open(SessionOptions.builder(name, agent, folder).build()))
                            .id()))
        .doesNotHaveDuplicates()
        .allMatch(id -> id.matches("[a-z0-9_-]+~1"));
  }

  @Test
  @Tag("heavy")
  void anOrphanIsEndedBeforeTheSessionOpens() throws Exception {
    Process orphan = new ProcessBuilder("cat").start();
    try {
      ScriptedAgent scripted = ScriptedAgent.of(Script.empty().hang());
      Agent spawning =
          context -> {
            context.processStarted(orphan.toHandle(), "");
            return scripted.open(context);
          };
      time.await(sessions.open(SessionOptions.builder("chat", spawning, folder).build()))
          .send("ask");
      time.advance(seconds(1));
      assertThat(orphan.isAlive()).isTrue();
      crashAndReopen(spawning, "chat");
      assertThat(orphan.waitFor(10, TimeUnit.SECONDS)).isTrue();
    } finally {
      orphan.destroyForcibly();
    }
  }

  @Test
  void reopeningReadsOnlyWhatCameAfterTheSavedFold() {
    open(
        ScriptedAgent.answering(
            request ->
                Script.says("ok")
                    .tool(BUILD, "x")
                    .emit(new AgentEvent.Used(Usage.of(1, 1).withCost(new BigDecimal("0.01"))))),
        options -> options);
    for (int i = 0; i < 500; i++) {
      turn("ask");
    }
    journal.entriesRead.set(0);
    Session reopened = crashAndReopen(agent, "chat");
    assertThat(journal.entriesRead.get()).isLessThan(110);
    assertThat(reopened.state()).isEqualTo(session.state());
  }

  @ParameterizedTest
  @CsvSource({"1,'{\"facts\":7}'", "2,{}"})
  void aFoldThatCannotBeUsedIsPassedOver(int version, String json) {
    open(Script.says("one"));
    turn("a");
    journal.saveFold("session/" + session.id(), new Journal.Fold(3, version, json)).join();
    assertThat(crashAndReopen(agent, "chat").state()).isEqualTo(session.state());
  }
}
