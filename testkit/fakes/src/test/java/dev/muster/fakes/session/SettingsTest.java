package dev.muster.fakes.session;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentCommand;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.agent.domain.AgentSetting.Choice;
import dev.muster.core.agent.domain.AgentSetting.Kind;
import dev.muster.core.permission.domain.PermissionPolicy;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionRefusal.Reason;
import dev.muster.core.session.domain.SessionState;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SettingsTest extends SessionFixture {
  private static final AgentSetting MODEL =
      new AgentSetting(
          "llm", "Model", Kind.MODEL, "small", List.of(Choice.of("small"), Choice.of("large")));
  private static final AgentSetting MODE =
      new AgentSetting(
          "mode",
          "Mode",
          Kind.MODE,
          "ask",
          List.of(Choice.of("ask"), Choice.of("plan"), new Choice("auto", "Auto", "", true)));
  private static final AgentCommand REVIEW =
      new AgentCommand("review", "Reviews the change", "a branch");

  private static SessionOptions.Builder withAUser(SessionOptions.Builder options) {
    return options.permissionHandler((name, call) -> completedFuture(true));
  }

  private static ScriptedAgent offering(Script... turns) {
    return ScriptedAgent.of(turns)
        .offering(
            new AgentEvent.Settings(List.of(MODEL, MODE)),
            new AgentEvent.Commands(List.of(REVIEW)));
  }

  private static Script enters(String mode) {
    return Script.empty()
        .emit(new AgentEvent.Settings(List.of(MODEL, MODE.withCurrent(mode))))
        .pause(seconds(1));
  }

  private Map<String, String> settingsOfNextTurn() {
    turn("go");
    return agent.requests().get(agent.requests().size() - 1).settings();
  }

  @Test
  void modelsModesAndCommandsCanBeListedAndChosenBeforeAnyPrompt() {
    open(offering(Script.empty()), options -> options);
    SessionState state = time.await(session.connect());
    assertThat(state.settings()).containsExactly(MODEL, MODE);
    assertThat(state.commands()).containsExactly(REVIEW);
    assertDone(session.choose(Kind.MODEL, "large"));
    assertThat(session.state().setting(Kind.MODEL)).contains(MODEL.withCurrent("large"));
    assertThat(settingsOfNextTurn()).containsEntry("llm", "large");
    assertThat(agent.opened()).hasSize(1);
  }

  @Test
  void aChoiceInMidTurnIsKeptAcrossARestartOfTheAgentARewindAndARestartOfTheHost() {
    open(
        offering(
            Script.empty().pause(seconds(5)).die("killed"),
            Script.empty(),
            Script.empty(),
            Script.empty()),
        options -> options);
    CompletableFuture<TurnResult> first = session.send("go");
    time.advance(seconds(1));
    assertDone(session.choose("mode", "plan"));
    time.await(first);
    assertThat(settingsOfNextTurn()).containsEntry("mode", "plan");
    rewindToStart();
    assertThat(settingsOfNextTurn()).containsEntry("mode", "plan");
    sessions.close();
    session = time.await(host(time).open(SessionOptions.builder("chat", agent, folder).build()));
    assertThat(settingsOfNextTurn()).containsEntry("mode", "plan");
    assertThat(agent.opened()).hasSize(4);
  }

  @Test
  void aChoiceThatALaterAgentLacksIsANotice() {
    open(offering(), options -> options);
    assertDone(session.choose("llm", "large"));
    time.await(session.putAway());
    open(Script.says("hello"));
    assertThat(turn("go").notices())
        .singleElement()
        .asString()
        .contains("could not be set to 'large'");
  }

  @Test
  void whatIsNotOfferedIsRefusedAndTheChatGoesOn() {
    open(offering(Script.empty()), options -> options);
    assertThat(assertRefused(Reason.NOT_OFFERED, session.choose("llm", "huge")))
        .contains("'huge'", "small, large");
    assertThat(assertRefused(Reason.NOT_OFFERED, session.choose(Kind.EFFORT, "high")))
        .contains("effort");
    assertRefused(Reason.BYPASSES_POLICY, session.choose("mode", "auto"));
    assertThat(settingsOfNextTurn()).isEqualTo(Map.of("llm", "small", "mode", "ask"));
  }

  @Test
  void aUserMayChooseAModeThatDoesNotAskAndEachTurnSaysSoButALaterPolicyHolds() {
    open(offering(Script.empty(), Script.empty()), SettingsTest::withAUser);
    assertDone(session.choose("mode", "auto"));
    assertThat(turn("a").notices())
        .singleElement()
        .asString()
        .contains("the mode 'auto'", "does not ask");
    assertThat(turn("b").notices()).hasSize(1);
    time.await(session.putAway());
    open(offering(Script.empty()), options -> options.permissions(PermissionPolicy.EDITS));
    assertThat(settingsOfNextTurn()).containsEntry("mode", "ask");
  }

  @Test
  void anAgentThatStopsAskingByItselfIsSetBackAndTheUserIsTold() {
    open(offering(enters("auto"), Script.empty()), SettingsTest::withAUser);
    assertThat(turn("go").notices()).singleElement().asString().contains("set back to 'ask'");
    assertThat(settingsOfNextTurn()).containsEntry("mode", "ask");
  }

  @Test
  void anAgentThatCannotBeSetBackIsEnded() {
    open(Script.empty().hang());
    CompletableFuture<TurnResult> result = session.send("go");
    time.advance(seconds(1));
    agent.opened().get(0).report(new AgentEvent.Settings(List.of(MODE.withCurrent("auto"))));
    assertThat(time.await(result).reason()).contains("would not leave a mode");
    assertThat(agent.openSessions()).isZero();
  }

  @Test
  void anAgentThatLeftTheChosenModeIsNotPutBackInItByARestart() {
    open(offering(enters("ask").die("killed"), Script.empty()), options -> options);
    assertDone(session.choose("mode", "plan"));
    turn("go");
    assertThat(settingsOfNextTurn()).containsEntry("mode", "ask");
  }
}
