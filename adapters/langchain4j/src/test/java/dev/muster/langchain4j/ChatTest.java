package dev.muster.langchain4j;

import static dev.muster.langchain4j.Reply.calls;
import static dev.muster.langchain4j.Reply.says;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentSetting;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionRefusal;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a chat panel gets from a model. */
class ChatTest extends ModelServerFixture {
  @Test
  void anEditIsAskedAboutWithItsDiffAndAFileOutsideIsNotShown() throws IOException {
    Files.writeString(folder.resolve("outside.txt"), "private\n");
    folder = Files.createDirectory(folder.resolve("project"));
    Files.writeString(folder.resolve("a.txt"), "one\ntwo\n");
    serve(
        calls("edit_file", "{'path':'a.txt','old_text':'two','new_text':'2'}")
            .and("write_file", "{'path':'a.txt','content':'three'}")
            .and("write_file", "{'path':'b.txt','content':'new'}")
            .and("write_file", "{'path':'../outside.txt','content':''}"),
        says("Done"));
    List<ToolCall> asked = new CopyOnWriteArrayList<>();
    SessionOptions.Builder options =
        options(Client.OPEN_AI_STREAMING.at(server).fileTools())
            .permissionHandler((name, call) -> completedFuture(asked.add(call)));

    assertThat(soon(open(options).send("Go")).outcome()).isEqualTo(TurnOutcome.COMPLETED);

    assertThat(asked)
        .extracting(ToolCall::diffs)
        .containsExactly(
            List.of(new ToolCall.Diff("a.txt", Optional.of("two"), "2")),
            List.of(new ToolCall.Diff("a.txt", Optional.of("one\n2\n"), "three")),
            List.of(new ToolCall.Diff("b.txt", Optional.empty(), "new")),
            List.of());
    assertThat(asked.get(0).locations()).containsExactly(new ToolCall.Location("a.txt", 2));
  }

  @Test
  void aModelIsListedChosenAndKeptAndContextUseIsReported() {
    serve(says("Yes"));
    SessionOptions.Builder options =
        options(Client.ANTHROPIC_STREAMING.at(server).models("large").contextWindow(8_000));
    Session session = open(options);

    assertThat(soon(session.connect()).setting(AgentSetting.Kind.MODEL).orElseThrow().choices())
        .extracting(AgentSetting.Choice::value)
        .containsExactly("small", "large");
    assertThat(soon(session.choose("model", "huge")).map(SessionRefusal::reason))
        .contains(SessionRefusal.Reason.NOT_OFFERED);
    assertThat(soon(session.choose("model", "large"))).isEmpty();
    soon(session.putAway());
    session = open(options);
    soon(session.send(Prompt.of("See").withSelection("a.txt", 2, 2, "quince")));

    assertThat(server.latest().body().path("model").asText()).isEqualTo("large");
    assertThat(server.latest().last()).contains("a.txt, lines 2-2", "quince");
    assertThat(session.state().context()).contains(new SessionEvent.ContextMeasured(107, 8_000));
  }

  @ParameterizedTest
  @EnumSource(names = {"OPEN_AI_BLOCKING", "ANTHROPIC_STREAMING"})
  void aNoticeJoinsTheTurnWhichLosesNothingAndItIsToldAgainAfterARestart(Client client) {
    serve(calls("write_file", "{'path':'a.txt','content':'one'}"), says("Done"));
    CompletableFuture<Void> asked = new CompletableFuture<>();
    CompletableFuture<Boolean> allowed = new CompletableFuture<>();
    SessionOptions.Builder options =
        options(client.at(server).fileTools())
            .permissionHandler(
                (name, call) -> {
                  asked.complete(null);
                  return allowed;
                });
    Session session = open(options);
    CompletableFuture<TurnResult> turn = session.send("Write it");
    soon(asked);

    CompletableFuture<Boolean> told = session.interject("Bob has a.txt too");
    allowed.complete(true);

    assertThat(soon(told)).isTrue();
    assertThat(soon(turn).outcome()).isEqualTo(TurnOutcome.COMPLETED);
    String notice = "user: " + new Prompt.Notice("Bob has a.txt too").text();
    assertThat(server.latest().lines())
        .startsWith("user: Write it")
        .contains("tool: Created the file.")
        .endsWith(notice);
    soon(session.putAway());
    soon(open(options).send("And now?"));
    assertThat(server.latest().lines())
        .containsSubsequence("tool: Created the file.", notice, "user: And now?");
  }
}
