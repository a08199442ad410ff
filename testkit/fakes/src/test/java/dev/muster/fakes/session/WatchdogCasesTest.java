package dev.muster.fakes.session;

import static dev.muster.core.turn.domain.TurnOutcome.COMPLETED;
import static dev.muster.core.turn.domain.TurnOutcome.STALLED;
import static dev.muster.core.turn.domain.TurnOutcome.TRUNCATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WatchdogCasesTest extends SessionFixture {
  private static final Script TOOL_STARTS = Script.empty().emit(new AgentEvent.ToolStarted(BUILD));
  private static final AgentEvent TOOL_ENDS = new AgentEvent.ToolEnded("build", true, "ok");

  @Test
  void aSilentTurnStallsAfterTwoMinutes() {
    open(Script.empty().hang());
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(120));
  }

  @Test
  void silenceCountsFromTheLastProgress() {
    open(Script.empty().pause(seconds(73)).think("hm").hang());
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(73 + 120));
  }

  @Test
  void aTeamMemberGetsTenMinutes() {
    open(options -> options.team("run-1"), Script.empty().hang());
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(600));
  }

  @Test
  void aBuildThatIsSilentForFiveMinutesLives() {
    open(TOOL_STARTS.pause(seconds(300)).emit(TOOL_ENDS).say("built"));
    assertThat(timeUntil(COMPLETED)).isEqualTo(seconds(300));
  }

  @Test
  void aToolThatNeverReportsStallsAfterTenMinutesAndTheNextTurnHasTwo() {
    open(TOOL_STARTS.hang(), Script.empty().hang());
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(600));
    assertThat(session.state().lastResult().orElseThrow().reason())
        .isEqualTo("the agent was silent for 10m with a tool running: 'mvn verify'");
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(120));
  }

  @Test
  void aToolLeftOpenByAnAbortIsNotTheNextTurns() {
    open(TOOL_STARTS.hang(), Script.empty().hang());
    session.send("build");
    time.advance(seconds(1));
    assertThat(session.state().openTools()).containsExactly(BUILD);
    session.abort();
    time.runUntilIdle();
    assertThat(session.state().openTools()).isEmpty();
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(120));
  }

  @Test
  void aRepeatedOrUnannouncedEndClosesNoOtherTool() {
    ToolCall other = ToolCall.of("other", ToolKind.READ, "read");
    open(
        TOOL_STARTS
            .emit(new AgentEvent.ToolStarted(other))
            .emit(TOOL_ENDS)
            .emit(TOOL_ENDS)
            .emit(new AgentEvent.ToolEnded("never-began", true, ""))
            .hang());
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(600));
    assertThat(events(SessionEvent.ToolEnded.class)).hasSize(1);
  }

  @Test
  void aToolAnnouncedTwiceEndsOnce() {
    open(
        TOOL_STARTS.emit(new AgentEvent.ToolStarted(BUILD.withInput("{}"))).emit(TOOL_ENDS).hang());
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(120));
    assertThat(session.state().lastResult().orElseThrow().toolCalls()).isEqualTo(1);
  }

  static Stream<AgentEvent> notProgress() {
    return Stream.of(
        new AgentEvent.KeepAlive(),
        new AgentEvent.Used(Usage.of(1, 1)),
        new AgentEvent.Text(""),
        TOOL_ENDS);
  }

  @ParameterizedTest
  @MethodSource("notProgress")
  void chatterIsNotProgress(AgentEvent chatter) {
    open(Script.empty().forever(seconds(10), Script.empty().emit(chatter)));
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(120));
  }

  @ParameterizedTest
  @ValueSource(strings = {"suspend", "forwards", "backwards"})
  void aSleepOrAClockChangeGivesAFullAllowanceAgain(String how) {
    open(Script.empty().hang());
    CompletableFuture<TurnResult> turn = session.send("go");
    time.advance(seconds(115));
    switch (how) {
      case "suspend" -> time.suspend(Duration.ofMinutes(30));
      case "forwards" -> time.jumpClock(Duration.ofMinutes(30));
      default -> time.jumpClock(Duration.ofMinutes(-30));
    }
    time.advance(seconds(119));
    assertThat(turn).isNotDone();
    time.advance(seconds(11));
    assertThat(turn.getNow(null).outcome()).isEqualTo(STALLED);
  }

  @Test
  void aStallCancelsTheAgentKeepsTheTextAndTakesTheNextPrompt() {
    open(Script.says("half").hang(), Script.says("whole"));
    TurnResult stalled = turn("one");
    assertThat(stalled.outcome()).isEqualTo(STALLED);
    assertThat(stalled.text()).isEqualTo("half");
    assertThat(agent.cancelled()).containsExactly(stalled.turn());
    assertThat(turn("two").outcome()).isEqualTo(COMPLETED);
    assertThat(history())
        .containsExactly("USER one", "AGENT half <stalled>", "USER two", "AGENT whole");
    assertThat(agent.opened()).hasSize(1);
  }

  @Test
  void anAgentThatIgnoresTheCancelIsEndedAndTheNextGetsTheHistory() {
    open(
        ScriptedAgent.of(
                Script.says("fine"), Script.says("half").ignoringCancel(), Script.says("again"))
            .outlivingItsHost(),
        options -> options);
    turn("one");
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(125));
    assertThat(agent.openSessions()).isZero();
    assertThat(turn("three").text()).isEqualTo("again");
    AgentContext second = agent.opened().get(1);
    assertThat(second.resumeId()).isEmpty();
    assertThat(lines(second.history()))
        .containsExactly("USER one", "AGENT fine", "USER go", "AGENT half <stalled>");
  }

  @Test
  void theTimeThatAnAgentTakesToOpenIsNotSilence() {
    SessionLimits limits = SessionLimits.builder().idle(Duration.ofMillis(500)).build();
    open(
        ScriptedAgent.of(Script.empty().hang()).openingAfter(seconds(6)),
        options -> options.limits(limits));
    assertThat(timeUntil(STALLED)).isEqualTo(Duration.ofMillis(6500));
  }

  @Test
  void aShortIdleLimitAppliesAsSoonAsALongToolEnds() {
    SessionLimits limits = SessionLimits.builder().idle(seconds(2)).build();
    open(options -> options.limits(limits), TOOL_STARTS.pause(seconds(31)).emit(TOOL_ENDS).hang());
    assertThat(timeUntil(STALLED)).isEqualTo(seconds(33));
  }

  @Test
  void anEndlessStreamEndsAtTheTimeLimit() {
    open(Script.empty().forever(seconds(30), Script.says("more ")));
    assertThat(timeUntil(TRUNCATED)).isEqualTo(Duration.ofHours(2));
    assertThat(session.state().lastResult().orElseThrow().reason())
        .isEqualTo("the turn reached its time limit of 2h");
  }

  @Test
  void anEndlessStreamEndsAtTheSizeLimit() {
    SessionLimits limits = SessionLimits.builder().turnSize(1000).build();
    open(
        options -> options.limits(limits),
        Script.empty().forever(Duration.ofMillis(1), Script.says("x".repeat(300))));
    TurnResult result = turn("go");
    assertThat(result.outcome()).isEqualTo(TRUNCATED);
    assertThat(result.reason()).isEqualTo("the turn reached its size limit of 1000 characters");
    assertThat(result.text()).hasSize(1001);
  }

  @Test
  void anAnswerOfExactlyTheSizeLimitCompletes() {
    open(
        options -> options.limits(SessionLimits.builder().turnSize(5).build()),
        Script.says("12345"));
    assertThat(turn("go").outcome()).isEqualTo(COMPLETED);
  }

  @Test
  void noTimerOutlivesItsTurn() {
    open(Script.says("done"));
    turn("go");
    time.runUntilIdle();
    assertThat(time.pendingTimers()).isZero();
  }
}
