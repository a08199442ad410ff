package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.Usage;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PromptingTest extends AcpFixture {
  private static final Prompt PICTURE = Prompt.of("see").withImage("image/png", new byte[] {1});

  @Test
  void thePreambleIsSentUntilATurnHasFinished() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .fails(-32603, "Overloaded")
            .prompted()
            .stops("cancelled")
            .prompted()
            .stops("refusal")
            .prompted()
            .finishes()
            .prompted()
            .finishes();
    AgentSession session = open(agent(script), context().instructions("Rules."));

    for (String text : List.of("a", "b", "c", "d", "e")) {
      prompt(session, text).rest();
    }

    assertThat(promptTexts())
        .containsExactly("Rules.\n\na", "Rules.\n\nb", "Rules.\n\nc", "Rules.\n\nd", "e");
  }

  @Test
  void filesAreLinksAndImagesAreSentWhereAdvertised() throws Exception {
    AcpScript script =
        AcpScript.initialized("{'promptCapabilities':{'image':true}}")
            .creates()
            .prompted()
            .finishes();
    ReceivedEvents events = new ReceivedEvents();

    open(script)
        .prompt("t", PICTURE.withFile("src/é #1%20?.txt").withText("a").withText("b"), events);

    assertThat(events.rest()).containsExactly(FINISHED);
    assertThat(sent("session/prompt").get(0).path("prompt"))
        .containsExactly(
            json("{'type':'text','text':'see'}"),
            json("{'type':'image','mimeType':'image/png','data':'AQ=='}"),
            json(
                "{'type':'resource_link','name':'é #1%20?.txt','uri':'"
                    + (folder.toUri() + "src/%C3%A9%20%231%2520%3F.txt'}")),
            json("{'type':'text','text':'a\\n\\nb'}"));
  }

  @Test
  void anImageFailsOnlyItsOwnTurnWhereImagesAreNotAdvertised() throws Exception {
    AgentSession session = open(agent(AcpScript.inTurn().finishes()), context().instructions("R"));
    ReceivedEvents events = new ReceivedEvents();

    session.prompt("t", PICTURE, events);

    assertThat(failure(events.rest())).contains("does not take images");
    assertThat(prompt(session, "go").rest()).containsExactly(FINISHED);
    assertThat(promptTexts()).containsExactly("R\n\ngo");
  }

  @ParameterizedTest
  @CsvSource({
    "end_turn,FINISHED",
    "max_tokens,LIMIT",
    "max_turn_requests,LIMIT",
    "refusal,REFUSED",
    "cancelled,CANCELLED"
  })
  void stopReasonsAreMapped(String theirs, StopReason ours) throws Exception {
    assertThat(play(AcpScript.inTurn().stops(theirs))).containsExactly(new AgentEvent.Ended(ours));
  }

  @Test
  void anUnknownOrMissingStopReasonIsNotSuccess() throws Exception {
    AgentSession session = open(AcpScript.inTurn().stops("bored").prompted().answers("{}"));

    assertThat(failure(prompt(session, "a").rest())).endsWith("unknown stop reason \"bored\"");
    assertThat(failure(prompt(session, "b").rest())).contains("unknown stop reason");
  }

  @Test
  void anErrorAfterSomeTextKeepsTheTextAndTheSession() throws Exception {
    AgentSession session = open(AcpScript.inTurn().says("half").fails(-32602, "Session not found"));

    List<AgentEvent> events = prompt(session, "go").rest();

    assertThat(events).startsWith(text("half"));
    assertThat(failure(events)).endsWith("session/prompt with error -32602: Session not found");
    assertThat(session.isAlive()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "429, Quota exceeded, true",
    "503, Try later, true",
    "529, Busy, true",
    "-32603, Rate limit reached for requests, true",
    "-32603, rate_limit_error, true",
    "-32000, Too Many Requests, true",
    "-32603, The model is overloaded, true",
    "-32603, Service Unavailable, true",
    "500, Internal error, false",
    "-32000, Authentication required, false",
    "-32602, Line 429 of the prompt is invalid, false",
    "-32603, The prompt is too long, false"
  })
  void onlyRateLimitsAndOverloadArePassing(int code, String message, boolean passing)
      throws Exception {
    assertThat(play(AcpScript.inTurn().fails(code, message)))
        .last()
        .isInstanceOfSatisfying(
            AgentEvent.Failed.class,
            failed -> {
              assertThat(failed.reason()).contains(message);
              assertThat(failed.passing()).isEqualTo(passing);
            });
  }

  @Test
  void anExitIsNotPassingWhateverTheAgentSaid() throws Exception {
    assertThat(play(AcpScript.inTurn().says("rate limit").step("exit", 1)))
        .last()
        .isInstanceOfSatisfying(
            AgentEvent.Failed.class, failed -> assertThat(failed.passing()).isFalse());
  }

  @Test
  void onlyWorkCountsAsProgress() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .updates("agent_thought_chunk", "'content':{'type':'text','text':'hm'}")
            .updates("plan", "'entries':[]")
            .updates("available_commands_update", "'availableCommands':[]")
            .updates("usage_update", "'used':1,'size':2")
            .updates("user_message_chunk", "'content':{'type':'text','text':'go'}")
            .updates("not_invented_yet", "'x':1")
            .says("")
            .finishes();

    assertThat(play(script))
        .hasSize(8)
        .filteredOn(event -> !(event instanceof AgentEvent.KeepAlive))
        .containsExactly(new AgentEvent.Reasoning("hm"), new AgentEvent.Progress(), FINISHED);
  }

  @Test
  void aPlanIsProgressOnlyTheFirstTime() throws Exception {
    String one = "'entries':[{'content':'x','status':'pending'}]";
    String two = "'entries':[{'content':'x','status':'completed'}]";
    AcpScript script =
        AcpScript.inTurn()
            .updates("plan", one)
            .updates("plan", one + ",'_meta':{'beat':2}")
            .updates("plan", two)
            .updates("plan", one)
            .finishes();

    AgentEvent progress = new AgentEvent.Progress();
    AgentEvent none = new AgentEvent.KeepAlive();
    assertThat(play(script)).containsExactly(progress, none, progress, none, FINISHED);
  }

  @Test
  void blankChunksInARowAreNoProgressYetAreKept() throws Exception {
    AcpScript script = AcpScript.inTurn();
    List.of("a", " ", " ", "\\n", "b", " ", " ").forEach(script::says);

    assertThat(play(script.finishes()))
        .filteredOn(event -> !(event instanceof AgentEvent.KeepAlive))
        .containsExactly(text("a"), text(" "), text(" \nb"), text(" "), text(" "), FINISHED);
  }

  @Test
  void aRunningTotalOfTokensIsCountedOnce() throws Exception {
    String total = "{'stopReason':'end_turn','usage':{'inputTokens':%d,'outputTokens':%d}}";
    AcpScript script = AcpScript.calling("Copilot", "").creates();
    script.prompted().answers(total.formatted(100, 10));
    script.prompted().fails(-32603, "Oops");
    script.prompted().answers(total.formatted(300, 30));
    script.prompted().answers(total.formatted(50, 5));
    AgentSession session = open(script);

    assertThat(prompt(session, "a").rest()).containsExactly(tokens(100, 10), FINISHED);
    assertThat(prompt(session, "b").rest()).hasSize(1);
    assertThat(prompt(session, "c").rest()).containsExactly(tokens(200, 20), FINISHED);
    assertThat(prompt(session, "d").rest()).containsExactly(tokens(50, 5), FINISHED);
  }

  @Test
  void tokensInChunksAreCountedOnceThoughTheResultRepeatsThem() throws Exception {
    String usage = "'usage':{'inputTokens':%d,'outputTokens':%d}";
    String chunk = "'content':{'text':''},'_meta':{" + usage.formatted(100, 10) + "}";
    AcpScript script =
        AcpScript.inTurn()
            .updates("agent_message_chunk", chunk)
            .updates("agent_message_chunk", chunk)
            .answers("{'stopReason':'end_turn'," + usage.formatted(200, 20) + "}");

    assertThat(play(script))
        .filteredOn(AgentEvent.Used.class::isInstance)
        .containsExactly(tokens(100, 10), tokens(100, 10));
  }

  @Test
  void tokensAreEachTurnsOwnAndCostIsARunningTotal() throws Exception {
    String usage =
        "{'stopReason':'end_turn','usage':{'inputTokens':10,'outputTokens':5,'thoughtTokens':1,"
            + "'cachedReadTokens':3,'totalTokens':";
    AcpScript script =
        AcpScript.inTurn()
            .updates("usage_update", "'cost':{'amount':0.25,'currency':'USD'}")
            .answers(usage + "19}}")
            .prompted()
            .updates("usage_update", "'cost':{'amount':9,'currency':'credits'}")
            .updates("usage_update", "'cost':{'amount':0.75,'currency':'USD'}")
            .answers(usage + "15}}")
            .prompted()
            .answers(
                "{'stopReason':'end_turn','_meta':{'quota':{'token_count':"
                    + "{'input_tokens':7,'output_tokens':-2}}}}");
    AgentSession session = open(script);

    assertThat(prompt(session, "a").rest()).containsExactly(cost("0.25"), tokens(13, 6), FINISHED);
    assertThat(prompt(session, "b").rest())
        .containsExactly(new AgentEvent.KeepAlive(), cost("0.5"), tokens(10, 5), FINISHED);
    assertThat(prompt(session, "c").rest()).containsExactly(tokens(7, 0), FINISHED);
  }

  @Test
  void cancelIsSentOnceAndOnlyForTheRunningTurn() throws Exception {
    AgentSession session =
        open(AcpScript.inTurn().says("a").awaits("session/cancel").says("b").fails(1, "Aborted"));
    ReceivedEvents events = prompt(session, "go");
    events.next();

    session.cancel("another");
    session.cancel("t");
    session.cancel("t");

    assertThat(events.rest()).containsExactly(text("b"), CANCELLED);
    session.cancel("t");
    await(session.close());
    assertThat(sent("session/cancel")).containsExactly(json("{'sessionId':'s'}"));
  }

  @Test
  void aCancelThatCameBeforeTheAgentBeganIsRepeated() throws Exception {
    AcpScript script =
        AcpScript.inTurn().awaits("session/cancel").says("a").awaits("session/cancel").finishes();
    AgentSession session = open(script);
    ReceivedEvents events = prompt(session, "go");

    session.cancel("t");

    assertThat(events.rest()).containsExactly(text("a"), CANCELLED);
  }

  private static AgentEvent tokens(long input, long output) {
    return new AgentEvent.Used(Usage.of(input, output));
  }

  private static AgentEvent cost(String dollars) {
    return new AgentEvent.Used(Usage.of(0, 0).withCost(new BigDecimal(dollars)));
  }
}
