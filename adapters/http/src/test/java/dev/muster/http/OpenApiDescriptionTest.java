package dev.muster.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.gate.domain.CheckEvidence;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.team.domain.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenApiDescriptionTest {
  private final JsonNode document = Client.DESCRIPTION.document;

  @Test
  void namesEveryRouteWithItsParametersAndFieldsAndNoOther() {
    List<String> described = new ArrayList<>();
    for (Map.Entry<String, JsonNode> item : document.path("paths").properties()) {
      for (Map.Entry<String, JsonNode> operation : item.getValue().properties()) {
        if (!operation.getKey().equals("parameters")) {
          described.add(
              operation.getKey().toUpperCase(Locale.ROOT)
                  + item.getKey()
                  + operation
                      .getValue()
                      .path("parameters")
                      .valueStream()
                      .filter(parameter -> parameter.path("in").asText().equals("query"))
                      .map(parameter -> parameter.path("name").asText())
                      .toList()
                  + names(
                      operation.getValue().at("/requestBody/content/application~1json/schema")));
        }
      }
    }

    assertThat(Router.of(List.of(), Runnable::run).routes())
        .extracting(route -> route.method() + route.path() + route.query() + route.fields())
        .containsExactlyInAnyOrderElementsOf(described);
  }

  @Test
  void namesEveryStoredKindOfEventAndNoOther() {
    assertThat(Client.DESCRIPTION.component("RunEvent").findValuesAsText("const"))
        .containsExactlyInAnyOrderElementsOf(storedKinds().stream().map(EventJson::type).toList());
  }

  static List<Class<?>> storedKinds() {
    return Stream.of(RunEvent.class, SessionEvent.class)
        .flatMap(type -> Stream.of(type.getPermittedSubclasses()))
        .filter(kind -> !kind.getSimpleName().matches("MemberActivity|CollisionFound|Missed"))
        .toList();
  }

  @Test
  void knowsEveryConstant() {
    Map<String, Class<? extends Enum<?>>> constants =
        Map.of(
            "RunOutcome", RunOutcome.class,
            "TurnOutcome", TurnOutcome.class,
            "Purpose", MemberTurn.Purpose.class,
            "CheckEvidence/properties/status", CheckEvidence.Status.class,
            "Mode", Team.Mode.class,
            "Scope", RewindScope.class,
            "ToolCall/properties/kind", ToolKind.class,
            "Message/properties/role", Message.Role.class,
            "Rewind/properties/outcome", RewindResult.Outcome.class);

    constants.forEach(
        (name, type) ->
            assertThat(Client.DESCRIPTION.component(name).path("enum"))
                .extracting(JsonNode::asText)
                .containsExactlyElementsOf(
                    Stream.of(type.getEnumConstants()).map(WireJson::label).toList()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"start\":1}",
        "{\"start\":1,\"end\":\"2\"}",
        "{\"start\":1,\"end\":2,\"more\":3}"
      })
  void theCheckOfAnswersCanFail(String range) {
    assertThatThrownBy(
            () ->
                Client.DESCRIPTION.check(
                    Client.DESCRIPTION.component("Range"), Client.parse(range)))
        .isInstanceOf(AssertionError.class);
  }

  private static List<String> names(JsonNode schema) {
    return schema.path("properties").properties().stream().map(Map.Entry::getKey).toList();
  }
}
