package dev.muster.core.session.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.domain.SessionInput.Alarm;
import dev.muster.core.session.domain.SessionState.Phase;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The session machine at the edges of its limits, driven by hand. */
class SessionRulesTest {
  private static final Prompt GO = Prompt.of("go");
  private static final ToolCall READ = ToolCall.of("r", ToolKind.READ, "cat");
  private static final AgentEvent END = new AgentEvent.Ended(StopReason.FINISHED);

  private final SessionLimits.Builder limits = SessionLimits.builder();
  private final List<SessionEvent> events = new ArrayList<>();
  private final List<SessionEffect> effects = new ArrayList<>();
  private PermissionPolicy policy = PermissionPolicy.READ_ONLY;
  private SessionState state = SessionState.initial();
  private Instant now = Instant.EPOCH;

  @Test
  void everyKindOfTrafficCountsTowardsTheSizeLimit() {
    limits.turnSize(10_000);
    ToolCall call = READ.withInput("i".repeat(1000)).withPaths(List.of("p".repeat(1000)));
    start();
    say(
        new AgentEvent.Reasoning("r".repeat(1000)),
        new AgentEvent.ToolStarted(call),
        new AgentEvent.ToolStarted(call.withInput("j".repeat(1000))),
        new AgentEvent.PermissionRequested("1", call),
        new AgentEvent.ToolEnded("r", true, "o".repeat(1000)),
        new AgentEvent.Used(Usage.of(1, 1)));
    // Five events count for 100 each, and three of them hold the call's id and title.
    int room = 10_000 - 8000 - 500 - 3 * "rcat".length();

    say(new AgentEvent.Text("t".repeat(room)));
    assertThat(state.phase()).isEqualTo(Phase.RUNNING);
    say(new AgentEvent.Text("t"));
    assertThat(result().reason()).contains("size limit of 10000");
  }

  @ParameterizedTest
  @CsvSource({"defgh,abcdef", "def,abcdef", "de😀gh,abcde😀"})
  void textPastTheLimitIsCutOneWholeCharacterAfterIt(String more, String kept) {
    limits.turnSize(5);
    start();
    say(new AgentEvent.Text("abc"), new AgentEvent.Text(more));
    assertThat(result().text()).isEqualTo(kept);
  }

  @Test
  void aThousandCallsMayBeOpenOrAskedAbout() {
    policy = PermissionPolicy.ASK;
    start();
    say(new AgentEvent.PermissionRequested("denied", READ));
    give(new SessionInput.HostAnswered("t", "denied", Optional.of("no")));
    say(new AgentEvent.PermissionRequested("open", READ));
    for (int i = 0; i < 998; i++) {
      say(new AgentEvent.ToolStarted(ToolCall.of("c" + i, ToolKind.READ, "")));
    }
    assertThat(state.openTools()).hasSize(998);
    say(new AgentEvent.ToolStarted(READ));
    assertThat(result().reason()).contains("1000 open or denied");
  }

  @Test
  void aLargeBatchIsStoredWithoutWaitingForItsTimer() {
    start();
    say(new AgentEvent.Text("x".repeat(64 * 1024 - 1)));
    assertThat(events).noneMatch(SessionEvent.TextStreamed.class::isInstance);
    say(new AgentEvent.Text("x"));
    assertThat(events).last().isInstanceOf(SessionEvent.TextStreamed.class);
  }

  @ParameterizedTest
  @CsvSource({
    "Done.,next,true",
    "'.',next,true",
    "I will,Now,true",
    "I will,' go',false",
    "' ',go,false"
  })
  void aToolCallPartsSentencesButNotOneThatItCut(String before, String after, boolean parted) {
    start();
    say(
        new AgentEvent.Text(before),
        new AgentEvent.ToolStarted(READ),
        new AgentEvent.Text(after),
        END);
    assertThat(result().text()).isEqualTo(before + (parted ? "\n" : "") + after);
  }

  @Test
  void progressToolsAndAnswersEachRestartTheSilence() {
    policy = PermissionPolicy.ASK;
    limits.idle(Duration.ofSeconds(30)).tool(Duration.ofSeconds(30));
    start();
    for (AgentEvent event :
        List.of(
            new AgentEvent.Progress(),
            new AgentEvent.ToolStarted(READ),
            new AgentEvent.ToolEnded("r", true, ""),
            new AgentEvent.PermissionRequested("1", READ))) {
      ticks(2);
      say(event);
    }
    now = now.plusSeconds(1);
    give(new SessionInput.HostAnswered("t", "1", Optional.empty()));
    now = now.minusSeconds(1);
    ticks(3);
    assertThat(state.phase()).isEqualTo(Phase.RUNNING);
    ticks(1);
    assertThat(result().outcome()).isEqualTo(TurnOutcome.STALLED);
  }

  @Test
  void aTimeBudgetEqualToTheTurnsLimitIsStillTheBudget() {
    limits.turnTime(Duration.ofSeconds(10));
    start(Budget.none().withTime(Duration.ofSeconds(10)));
    ticks(1);
    assertThat(result().budgetExhausted()).isTrue();
  }

  @Test
  void usageReportedWhileTheAgentStopsCanExhaustTheBudget() {
    start(Budget.none().withTokens(5));
    give(new SessionInput.Abort("stop"));
    say(new AgentEvent.Used(Usage.of(5, 0)));
    assertThat(result().budgetExhausted()).isTrue();
  }

  @Test
  void aReportOfNoTokensIsNoReport() {
    start(Budget.none().withTokens(5));
    say(new AgentEvent.Used(Usage.of(0, 0)), END);
    assertThat(result().notices()).singleElement().asString().contains("cannot be enforced");
  }

  @ParameterizedTest
  @CsvSource({"5,COMPACTING", "6,FINISHING"})
  void inheritedMessagesPromptsAndAnswersCountTowardsASummary(int limit, Phase phase) {
    limits.compactAfter(limit);
    List<Message> history =
        List.of(
            Message.of("1", Message.Role.USER, "forgotten"),
            Message.of("1", Message.Role.SUMMARY, "summary"),
            Message.of("2", Message.Role.USER, "ab"));
    give(new SessionInput.Create("s", "s", Optional.empty(), "/", Optional.empty(), history));
    start();
    say(new AgentEvent.Text("c"), END);
    assertThat(state.phase()).isEqualTo(phase);
  }

  @Test
  void closingDoesNotWaitForASummary() {
    limits.compactAfter(1);
    start();
    say(END);
    give(new SessionInput.Close(false));
    assertThat(effects).last().isInstanceOf(SessionEffect.RunAfterHooks.class);
  }

  @Test
  void aRewindIsRefusedWithItsReasonUnlessTheSessionIsAsItWasSeen() {
    start();
    assertThat(rewind("t")).contains("a turn is running in the session");

    SessionState running = state;
    crash();
    assertThat(rewind("t").orElseThrow()).contains("resume it first");

    state = running;
    say(END);
    give(new SessionInput.Finished("t", List.of()));
    assertThat(rewind("earlier")).contains("the session has had another turn since");
    assertThat(rewind("t")).isEmpty();
    assertThat(effects).contains(new SessionEffect.Disconnect("t"));
    give(new SessionInput.Close(false));
    assertThat(rewind("t")).contains("the session is closing");
  }

  @Test
  void theAgentsProcessIsRememberedForALaterHost() {
    ProcessId process = new ProcessId(7, "noon", "MARK");
    give(new SessionInput.Spawned(process));
    assertThat(state.process()).contains(process);
  }

  @Test
  void theStateTellsWhatRunsAndWhatWaits() {
    start();
    give(new SessionInput.Submit("next", GO, Budget.none()));
    say(new AgentEvent.ToolStarted(READ));

    assertThat(state.runningTurn()).contains("t");
    assertThat(state.queuedTurns()).containsExactly("next");
    assertThat(machine().tier(state)).contains(Watchdog.Tier.TOOL);
  }

  @Test
  void aRequestThatAnEarlierHostLeftOpenIsPutToTheNewOne() {
    policy = PermissionPolicy.ASK;
    start();
    say(new AgentEvent.PermissionRequested("1", READ));
    reattach(true);
    assertThat(effects).contains(new SessionEffect.AskHost("t", "1", READ, true));
  }

  @ParameterizedTest
  @CsvSource({"true,RUNNING", "false,FINISHING"})
  void aTurnIsInterruptedIfTheAgentHasLostItOrItsSession(boolean resumed, Phase phase) {
    start();
    reattach(resumed);
    assertThat(state.phase()).isEqualTo(phase);
    give(new SessionInput.TurnLost("t"));
    assertThat(result().outcome()).isEqualTo(TurnOutcome.INTERRUPTED);
  }

  @Test
  void aQueuedPromptIsTakenOnceAndStartsOnceReleasedAfterARestartBetweenTurns() {
    start();
    give(new SessionInput.Submit("next", GO, Budget.none()));
    give(new SessionInput.Submit("next", GO, Budget.none()));
    assertThat(state.queuedTurns()).containsExactly("next");
    say(END);
    crash();
    give(new SessionInput.Restart(false));
    assertThat(state.heldTurns()).containsExactly("next");
    give(new SessionInput.Request("r", new SessionEvent.QueueReleased(List.of())));
    assertThat(state.runningTurn()).contains("next");
    assertThat(state.queuedTurns()).isEmpty();
  }

  @Test
  void anAgentThatBreaksInMidTurnFailsItAndIsEnded() {
    start();
    give(new SessionInput.AgentBroke("t", "pipe closed"));
    assertThat(result().reason()).isEqualTo("pipe closed");
    give(new SessionInput.Disconnected("t"));
    assertThat(state.phase()).isEqualTo(Phase.FINISHING);
  }

  @Test
  void aTurnThatReportsItsUsageAsItFinishesCompletesAndSaysThatItsBudgetIsSpent() {
    start(Budget.none().withTokens(5));
    say(new AgentEvent.Used(Usage.of(5, 0)), END);
    assertThat(result().outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(result().budgetExhausted()).isTrue();
  }

  @Test
  void neitherThinkingNorTheDeniedCallItselfIsMovingOnFromADenial() {
    ToolCall edit = ToolCall.of("e", ToolKind.EDIT, "write");
    start();
    say(
        new AgentEvent.ToolStarted(edit),
        new AgentEvent.PermissionRequested("1", edit),
        new AgentEvent.ToolEnded("e", true, ""),
        new AgentEvent.ToolStarted(ToolCall.of("p", ToolKind.THINK, "plan")),
        new AgentEvent.ToolEnded("p", true, ""),
        new AgentEvent.Ended(StopReason.CANCELLED));
    assertThat(result().outcome()).isEqualTo(TurnOutcome.REFUSED);
  }

  @Test
  void aCallThatTurnsOutToBeAnEditIsNotTriedAgain() {
    start();
    say(
        new AgentEvent.ToolStarted(READ),
        new AgentEvent.ToolStarted(ToolCall.of("r", ToolKind.EDIT, "write")),
        new AgentEvent.Failed("overloaded", true));
    assertThat(result().reason()).contains("not tried again");
  }

  @Test
  void aRoundOfFourCallsIsALoop() {
    limits.loopRounds(4);
    start();
    for (int i = 0; i < 16; i++) {
      say(new AgentEvent.ToolStarted(READ), new AgentEvent.ToolEnded("r", true, "page " + i % 4));
    }
    assertThat(result().outcome()).isEqualTo(TurnOutcome.LOOPING);
  }

  @Test
  void aPromptForAClosedSessionStillGetsAResult() {
    give(new SessionInput.Close(true));
    give(new SessionInput.Submit("t", GO, Budget.none()));
    TurnResult refused = TurnResult.of("t", TurnOutcome.ABORTED, "the session is closed", "");
    assertThat(effects).endsWith(new SessionEffect.Deliver(refused));
  }

  /** Forgets all that was not stored. */
  private void crash() {
    state = SessionState.initial();
    events.forEach(event -> state = state.apply(event));
    effects.clear();
  }

  private void reattach(boolean resumed) {
    crash();
    give(new SessionInput.Restart(true));
    give(new SessionInput.AgentOpened("t", "agent", resumed));
  }

  private Optional<String> rewind(String latest) {
    give(new SessionInput.Rewind(new SessionEvent.Rewound("r", "", 1, 0), Optional.of(latest)));
    return ((SessionEffect.Answer) effects.get(effects.size() - 1))
        .refusal()
        .map(SessionRefusal::message);
  }

  private void start() {
    start(Budget.none());
  }

  private void start(Budget budget) {
    give(new SessionInput.Submit("t", GO, budget));
    give(new SessionInput.Prepared("t", GO, List.of(), Optional.empty()));
    give(new SessionInput.AgentOpened("t", "agent", false));
  }

  /** Lets the watchdog's timer come due so many times. */
  private void ticks(int count) {
    for (int i = 0; i < count; i++) {
      SessionEffect.SetTimer due = null;
      for (SessionEffect effect : effects) {
        if (effect instanceof SessionEffect.SetTimer t && t.input().alarm() == Alarm.WATCHDOG) {
          due = t;
        }
      }
      now = now.plus(due.delay());
      give(due.input());
    }
  }

  private void say(AgentEvent... said) {
    for (AgentEvent event : said) {
      give(new SessionInput.AgentSaid("t", event));
    }
  }

  private TurnResult result() {
    return state.lastResult().orElseThrow();
  }

  private SessionMachine machine() {
    return SessionMachine.solo(limits.build(), policy).compacting();
  }

  private void give(SessionInput input) {
    var step = machine().next(state, input, now);
    state = step.state();
    events.addAll(step.events());
    effects.addAll(step.effects());
  }
}
