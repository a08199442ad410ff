package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.internal.domain.UsageLimitText;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A turn ends for its true reason, whatever its stop reason says. */
class TurnEndTest extends AcpFixture {
  private static final AgentEvent REFUSED = new AgentEvent.Ended(StopReason.REFUSED);
  private static final String LIMIT = "Usage limit reached (resets at 18:00)";
  private static final String CALL = "'toolCallId':'c','kind':'execute','title':'make'";
  private static final String DONE = "'toolCallId':'c','status':'completed'";
  private static final String PAID =
      "{'stopReason':'end_turn','usage':{'inputTokens':9,'outputTokens':1}}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          unexpected status 400 Bad Request: no such tool           | false
          exceeded retry limit, last status: 429 Too Many Requests  | true
          unexpected status 502 Bad Gateway                         | true
          stream disconnected before completion                     | true
          """)
  void afterCodexsSignalTextIsAnErrorWhoeverSendsIt(String error, boolean passing)
      throws Exception {
    List<AgentEvent> events =
        play(status(AcpScript.inTurn().says("APPROVE"), "systemError").says(error).finishes());

    assertThat(answer(events)).isEqualTo("APPROVE");
    assertThat(failure(events)).endsWith("met an error: " + error);
    assertThat(last(events).passing()).isEqualTo(passing);
  }

  @Test
  void codexsSignalNeedsNoTextAndHoldsUntilItWorksAgain() throws Exception {
    AcpScript script = status(status(AcpScript.inTurn(), "systemError"), "idle").finishes();
    status(status(script.prompted(), "systemError").says("oops"), "active").says("ok").finishes();
    AgentSession session = open(script);

    assertThat(failure(prompt(session, "a").rest())).contains("met an error");
    assertThat(prompt(session, "b").rest()).endsWith(text("ok"), FINISHED);
  }

  @ParameterizedTest
  @CsvSource({
    "Error: 400 bad request, false",
    "Error: 503 try later, true",
    "Error: Failed to get response from the AI model; retried 5 times, true"
  })
  void copilotsErrorFailsTheTurn(String error, boolean passing) throws Exception {
    List<AgentEvent> events = play(copilot().says("APPROVE").says(error).finishes());

    assertThat(answer(events)).isEqualTo("APPROVE");
    assertThat(failure(events)).endsWith(error);
    assertThat(last(events).passing()).isEqualTo(passing);
  }

  @Test
  void copilotsErrorAfterAToolCallFailsTheTurnThoughTokensWereSpent() throws Exception {
    AcpScript script = copilot().updates("tool_call", DONE).says("Error: 400 no").answers(PAID);

    assertThat(failure(play(script))).endsWith("Error: 400 no");
  }

  @Test
  void copilotsErrorAfterOtherOutputFailsTheTurnWhateverSurroundsIt() throws Exception {
    AcpScript script = copilot().says("NO_FINDINGS").says("Error: 400 no").answers(PAID);
    script.prompted().says("NO_FINDINGS").says("Error: 400 no").says("\\n").finishes();
    script.prompted().says("NO_FINDINGS").says("\\n\\nError: 400 no").finishes();
    script.prompted().says("NO_FINDINGS").says("Error: 400").says(" no").finishes();
    script.prompted().updates("agent_thought_chunk", "'content':{'text':'Hm'}");
    script
        .says("Error: 400 no")
        .answers("{'stopReason':'end_turn','usage':{'inputTokens':20,'outputTokens':5}}");
    AgentSession session = open(script);

    for (int n = 0; n < 5; n++) {
      assertThat(failure(prompt(session, "go").rest())).endsWith("Error: 400 no");
    }
  }

  @Test
  void aUsageLimitInALaterMessageFailsTheTurn() throws Exception {
    AcpScript script = message(message(copilot(), "1", "NO_FINDINGS"), "2", LIMIT).finishes();
    message(message(script.prompted(), "3", "I will look at these:"), "4", "Usage limit");
    message(message(script, "4", " reached until 18:00"), "5", "\\n").finishes();
    script.prompted().says("NO_FINDINGS").says(LIMIT).answers(PAID);
    script.prompted().says("NO_FINDINGS").says("Warning: " + LIMIT).finishes();
    AgentSession session = open(script);

    for (int n = 0; n < 4; n++) {
      assertThat(last(prompt(session, "go").rest()).cause())
          .get()
          .isInstanceOfSatisfying(
              FailureCause.UsageLimit.class, limit -> assertThat(limit.resetsAt()).isPresent());
    }
  }

  @Test
  void aUsageLimitThatIsQuotedOrThatTheAgentGotPastIsNone() throws Exception {
    AcpScript script = AcpScript.inTurn().says("The banner says: ").says(LIMIT).finishes();
    message(message(script.prompted(), "1", LIMIT), "2", "NO_FINDINGS").finishes();
    script.prompted().says(LIMIT).says(" is the new banner").finishes();
    script.prompted().says("It now handles").says(" usage limit reached").finishes();
    AgentSession session = open(script);

    for (int n = 0; n < 4; n++) {
      assertThat(prompt(session, "go").rest()).endsWith(FINISHED);
    }
  }

  @Test
  void aCrashIsNoUsageLimitWhateverTheAgentPrinted() throws Exception {
    AgentEvent.Failed crash = last(play(AcpScript.inTurn().sends(LIMIT).step("exit", 1)));

    assertThat(crash.reason()).contains(LIMIT);
    assertThat(crash.cause()).isEmpty();
    assertThat(UsageLimitText.inError(crash.reason(), scheduler.now(), scheduler.zone())).isEmpty();
  }

  @Test
  void anAnswerThatMentionsAnErrorStaysAnAnswer() throws Exception {
    AcpScript script = copilot().says("It printed Error: 400 no").finishes();
    script.prompted().says("Error: 400").says(" is what it printed").finishes();
    script.prompted().says("Error: 400 is what it printed").answers(PAID);
    script.prompted().says("Warning: it deletes data").finishes();
    AgentSession session = open(script);

    for (String expected :
        List.of(
            "It printed Error: 400 no",
            "Error: 400 is what it printed",
            "Error: 400 is what it printed",
            "Warning: it deletes data")) {
      List<AgentEvent> events = prompt(session, "go").rest();
      assertThat(events).endsWith(FINISHED);
      assertThat(answer(events)).isEqualTo(expected);
    }
    assertThat(play(AcpScript.inTurn().says("Error: 400 no").finishes()))
        .containsExactly(text("Error: 400 no"), FINISHED);
  }

  @Test
  void aNoticeIsNoPartOfTheAnswer() throws Exception {
    AcpScript script = copilot().says("One").says("Info: /a/b").says("two").finishes();

    assertThat(play(script))
        .containsExactly(
            text("One"), new AgentEvent.Reasoning("Info: /a/b"), text("\ntwo"), FINISHED);
  }

  @Test
  void anAgentThatGivesUpAtADenialHasRefused() throws Exception {
    AgentProfile stops = AgentProfile.builder("x", List.of("x")).stopsAtDenial(true).build();

    assertThat(denied(agent(asking().says("Info: Operation cancelled by user").finishes())))
        .containsExactly(REFUSED);
    assertThat(denied(agent(asking().stops("cancelled")))).containsExactly(REFUSED);
    assertThat(denied(agent(asking().finishes()).profile(stops))).containsExactly(REFUSED);
    assertThat(denied(agent(asking().says("so").finishes()).profile(stops))).endsWith(FINISHED);
  }

  @Test
  void aCallThatWasDeniedIsNotWaitedFor() throws Exception {
    assertThat(denied(agent(asking().finishes()))).containsExactly(FINISHED);
  }

  @Test
  void aChunkThatFollowsTheAnswerIsPartOfIt() throws Exception {
    AcpScript script = AcpScript.inTurn().says("a").finishes().step("pause", 20).says("b");

    assertThat(play(script)).containsExactly(text("a"), text("b"), FINISHED);
  }

  @Test
  void neitherAnExitNorEndlessNoiseAfterTheAnswerChangesTheEnd() throws Exception {
    assertThat(play(AcpScript.inTurn().finishes().step("exit", 0))).containsExactly(FINISHED);
    assertThat(play(AcpScript.inTurn().finishes().raw("no line break"))).containsExactly(FINISHED);
    AcpScript chatty = AcpScript.inTurn().finishes().forever().updates("usage_update", "'used':1");
    AgentSession session = open(agent(chatty).closeGrace(Duration.ZERO), context());
    assertThat(prompt(session, "go").rest()).endsWith(FINISHED);
  }

  @Test
  void theEndWaitsForACallThatIsStillOpen() throws Exception {
    AcpScript script = withOpenCall().updates("tool_call_update", DONE).says("built");

    assertThat(play(script))
        .endsWith(new AgentEvent.ToolEnded("c", true, ""), text("built"), FINISHED);
  }

  @Test
  void aCancelEndsThatWaitAtOnce() throws Exception {
    AgentSession session = open(withOpenCall().sends("{'method':'waited'}"));
    ReceivedEvents events = prompt(session, "go");
    awaitReceived("waited");
    assertThat(events.next()).isInstanceOf(AgentEvent.ToolStarted.class);
    assertThat(events.isEmpty()).isTrue();

    session.cancel("t");

    assertThat(events.isEmpty()).isFalse();
    assertThat(events.rest()).containsExactly(CANCELLED);
    await(session.close());
    assertThat(sent("session/cancel")).hasSize(1);
  }

  @Test
  void anExitInThatWaitFailsTheTurn() throws Exception {
    assertThat(failure(play(withOpenCall().step("exit", 3)))).contains("exited with code 3");
  }

  @Test
  void theOpenCallMayStillAskAndADenialEndsTheWait() throws Exception {
    AcpScript script = withOpenCall().asks("0", "{" + CALL + "}", AcpScript.ALL_OPTIONS);

    assertThat(denied(agent(script))).containsExactly(FINISHED);
  }

  @Test
  void separateMessagesAreNeverGluedIntoOneLine() throws Exception {
    AcpScript script = AcpScript.inTurn();
    for (String chunk : List.of("1 I looked", "1 .", "2 @worker:a", "3 x\\n", "4 y", "5 \\nz")) {
      String[] parts = chunk.split(" ", 2);
      script.updates(
          "agent_message_chunk",
          "'messageId':'" + parts[0] + "','content':{'text':'" + parts[1] + "'}");
    }

    assertThat(answer(play(script.finishes()))).isEqualTo("I looked.\n@worker:a\nx\ny\nz");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'code':-32003,'data':{'resetsAt':'2027-01-15T08:00:00.000Z'}",
        "'code':-32603,'data':{'rateLimit':{'status':'rejected','resetsAt':1800000000}}"
      })
  void aUsageLimitKeepsTheAgentsWordsAndItsResetTime(String fields) throws Exception {
    AcpScript script =
        AcpScript.inTurn().sends("{'id':$id,'error':{'message':'Limit hit'," + fields + "}}");

    AgentEvent.Failed failed = last(play(script));

    assertThat(failed.reason()).contains("Limit hit");
    assertThat(failed.cause())
        .contains(new FailureCause.UsageLimit(Optional.of(Instant.ofEpochSecond(1_800_000_000))));
  }

  /** What follows the denial of the turn's first request. */
  private List<AgentEvent> denied(AcpAgent.Builder agent) throws Exception {
    AgentSession session = open(agent, context());
    ReceivedEvents events = prompt(session, "go");
    session.answer("t", events.request().requestId(), Optional.of("no"));
    return events.rest();
  }

  private static AcpScript asking() {
    return AcpScript.inTurn()
        .updates("tool_call", CALL)
        .asks("0", "{" + CALL + "}", AcpScript.ALL_OPTIONS)
        .awaits("outcome");
  }

  /** It pauses for longer than a late chunk is waited for. */
  private static AcpScript withOpenCall() {
    return AcpScript.inTurn().updates("tool_call", CALL).finishes().step("pause", 300);
  }

  private static AcpScript copilot() {
    return AcpScript.calling("Copilot", "").creates().prompted();
  }

  private static AcpScript message(AcpScript script, String id, String text) {
    return script.updates(
        "agent_message_chunk", "'messageId':'" + id + "','content':{'text':'" + text + "'}");
  }

  private static AcpScript status(AcpScript script, String type) {
    return script.updates(
        "session_info_update", "'_meta':{'codex':{'threadStatus':{'type':'" + type + "'}}}");
  }

  private static AgentEvent.Failed last(List<AgentEvent> events) {
    return (AgentEvent.Failed) events.get(events.size() - 1);
  }
}
