package dev.muster.acp;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.json.internal.Json;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PermissionsTest extends AcpFixture {
  private static final String CALL = "{'toolCallId':'c','kind':'execute','title':'make'}";
  private static final ToolCall MAKE = ToolCall.of("c", ToolKind.EXECUTE, "make");

  @ParameterizedTest
  @CsvSource({
    "allow_always reject_always reject_once allow_once, true, 3",
    "allow_always reject_always reject_once allow_once, false, 2",
    "reject_once allow_always, true, 1",
    "allow_once reject_always, false, 1",
    "allow_once allow_always, false, cancelled",
    "reject_once something_new, true, cancelled"
  })
  void anOptionIsChosenByKindAndOnceIsPreferred(String kinds, boolean allow, String chosen) {
    ObjectNode params = Json.object();
    ArrayNode options = params.putArray("options");
    for (String kind : kinds.split(" ", -1)) {
      options.add(Json.object().put("optionId", "" + options.size()).put("kind", kind));
    }
    List<JsonNode> replies = new ArrayList<>();

    new PermissionRequest(params.path("id"), params, reply -> replies.add(reply.path("outcome")))
        .answer(allow);

    assertThat(replies)
        .extracting(reply -> reply.path(reply.has("optionId") ? "optionId" : "outcome").asText())
        .containsExactly(chosen);
  }

  @Test
  void aCallThatWasNeverAnnouncedIsRunningOnceAllowed() throws Exception {
    AgentSession session = open(asking().awaits("outcome").finishes());
    ReceivedEvents events = prompt(session, "go");
    AgentEvent.PermissionRequested request = events.request();

    session.answer("another turn", request.requestId(), Optional.of("no"));
    session.answer("t", request.requestId(), Optional.empty());
    session.answer("t", request.requestId(), Optional.of("no"));

    assertThat(request.call()).isEqualTo(MAKE);
    assertThat(events.rest()).containsExactly(new AgentEvent.ToolStarted(MAKE), FINISHED);
    assertThat(outcomes()).containsExactly("0 d");
  }

  @Test
  void aRequestWithOnlyAnIdIsAboutTheCallAnnouncedBefore() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .updates("tool_call", "'toolCallId':'c','kind':'execute','title':'make'")
            .asks("0", "{'toolCallId':'c'}", AcpScript.ALL_OPTIONS);

    assertThat(prompt(open(script), "go").request().call()).isEqualTo(MAKE);
  }

  @Test
  void theAgentsIdsMayBeStringsOrOverlapOurs() throws Exception {
    AcpScript script =
        AcpScript.inTurn()
            .asks("$id", CALL, AcpScript.ALL_OPTIONS)
            .asks("'$id'", CALL, AcpScript.ALL_OPTIONS)
            .awaits("outcome")
            .awaits("outcome")
            .finishes();
    AgentSession session = open(script);
    ReceivedEvents events = prompt(session, "go");
    String first = events.request().requestId();

    session.answer("t", events.request().requestId(), Optional.of("no"));
    session.answer("t", first, Optional.empty());

    assertThat(events.rest()).endsWith(FINISHED);
    assertThat(outcomes()).containsExactly("\"3\" c", "3 d");
  }

  @Test
  void cancelAnswersOpenAndLaterRequestsAsCancelled() throws Exception {
    AcpScript script =
        asking()
            .awaits("outcome")
            .asks("1", CALL, AcpScript.ALL_OPTIONS)
            .awaits("outcome")
            .finishes();
    AgentSession session = open(script);
    ReceivedEvents events = prompt(session, "go");
    String request = events.request().requestId();

    session.cancel("t");
    session.answer("t", request, Optional.empty());

    assertThat(events.rest()).containsExactly(CANCELLED);
    assertThat(outcomes()).containsExactly("0 cancelled", "1 cancelled");
  }

  @Test
  void aRequestThatOutlivesItsTurnOrHasNoneIsCancelled() throws Exception {
    AcpScript script =
        asking()
            .finishes()
            .asks("1", CALL, AcpScript.ALL_OPTIONS)
            .awaits("outcome")
            .awaits("outcome")
            .says("answered");
    ReceivedEvents events = prompt(open(script), "go");
    events.rest();

    awaitReceived("answered");

    assertThat(outcomes()).containsExactly("0 cancelled", "1 cancelled");
    assertThat(events.isEmpty()).isTrue();
  }

  @Test
  void requestsBeyondTheLimitAreCancelled() throws Exception {
    String request = "{'id':$n,'method':'session/request_permission','params':{}}";
    AcpScript script =
        AcpScript.inTurn()
            .step("repeat", "1001 " + AcpScript.quoted(request))
            .awaits("outcome")
            .finishes();

    assertThat(play(script)).hasSize(1_001).endsWith(FINISHED);
    assertThat(outcomes()).startsWith("1000 cancelled");
  }

  @Test
  void aSessionWithoutToolsReportsRequestsAndGrantsNone() throws Exception {
    AgentSession session =
        open(agent(asking().awaits("outcome").finishes()), context().tools(false));
    ReceivedEvents events = prompt(session, "go");

    session.answer("t", events.request().requestId(), Optional.empty());

    assertThat(events.rest()).containsExactly(FINISHED);
    assertThat(outcomes()).containsExactly("0 c");
  }

  @Test
  void eventsComeOneAtATimeWhenTheConsumerAnswersFromInside() throws Exception {
    AgentSession session = open(asking().awaits("outcome").finishes());
    ReceivedEvents events = new ReceivedEvents();

    session.prompt(
        "t",
        Prompt.of("go"),
        event -> {
          if (event instanceof AgentEvent.PermissionRequested request) {
            session.answer("t", request.requestId(), Optional.empty());
          }
          events.accept(event);
        });

    assertThat(events.next()).isInstanceOf(AgentEvent.PermissionRequested.class);
    assertThat(events.rest()).containsExactly(new AgentEvent.ToolStarted(MAKE), FINISHED);
  }

  private static AcpScript asking() {
    return AcpScript.inTurn().asks("0", CALL, AcpScript.ALL_OPTIONS);
  }

  private List<String> outcomes() {
    return answers().stream()
        .map(a -> a.path("id") + " " + a.at("/result/outcome/optionId").asText("cancelled"))
        .toList();
  }
}
