package dev.muster.langchain4j;

import static dev.muster.langchain4j.Reply.calls;
import static dev.muster.langchain4j.Reply.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.StreamingChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiStreamingChatModel;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.turn.domain.Message;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.VirtualScheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the model is sent. */
class ConversationTest extends ModelServerFixture {
  @Test
  void theManualsExample() throws IOException {
    String url =
        serve(calls("write_file", "{'path':'hello.txt','content':'Hello'}"), says("Done")).url();
    String key = "none";

    StreamingChatModel model =
        OpenAiStreamingChatModel.builder().baseUrl(url).apiKey(key).modelName("small").build();
    Agent agent = LangChain4jAgent.builder(model).fileTools().build();

    Session session = sessions.open(SessionOptions.builder("ann", agent, folder).build()).join();
    TurnResult result = session.send("Write hello.txt").join();

    assertThat(result.outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(Files.readString(folder.resolve("hello.txt"))).isEqualTo("Hello");
  }

  @ParameterizedTest
  @EnumSource
  void aRestartAndARewindSendWhatALiveSessionWould(Client client) throws IOException {
    Files.writeString(folder.resolve("a.txt"), "one\n");
    Reply look =
        says("Looking")
            .and("read_file", "{'path':'a.txt'}")
            .and("write_file", "{'path':'../b','content':''}");
    SessionOptions.Builder options =
        options(client.at(serve(look, says("It says one"), says("Yes"))).fileTools())
            .instructions("Be brief")
            .model("large");
    Session session = open(options);
    assertThat(soon(session.send("Read it")).usage()).contains(Usage.of(200, 14));
    String afterFirst = mark(session);
    assertThat(soon(session.send("Sure?")).usage()).contains(Usage.of(100, 7));
    List<String> live = server.latest().lines();
    assertThat(server.latest().body().path("model").asText()).isEqualTo("large");
    assertThat(live.stream().map(line -> line.replaceAll("denied.*", "denied")))
        .containsExactly(
            "system: Be brief",
            "user: Read it",
            "assistant: Looking",
            "call: read_file {'path':'a.txt'}",
            "call: write_file {'path':'../b','content':''}",
            "tool: 1\tone",
            "tool: Error: permission was denied",
            "assistant: It says one",
            "user: Sure?");

    assertThat(soon(sessions.conversations().rewind(session.id(), "r", mark(session), afterFirst)))
        .isEmpty();
    assertThat(soon(session.send("Sure?")).usage()).contains(Usage.of(100, 7));
    // The journal does not say which calls came in one answer, so each is followed by its result.
    List<String> rebuilt = new ArrayList<>(live);
    Collections.swap(rebuilt, 4, 5);
    assertThat(server.latest().lines()).isEqualTo(rebuilt);

    sessions.close();
    sessions = Sessions.builder().sharedJournal(journal).build();
    assertThat(soon(open(options).send("Still?")).usage()).contains(Usage.of(100, 7));
    rebuilt.addAll(List.of("assistant: Yes", "user: Still?"));
    assertThat(server.latest().lines()).isEqualTo(rebuilt);
  }

  @Test
  void anotherAgentsHistoryIsMadeFitToSend() {
    List<Message> history =
        List.of(
            Message.of("t0", Message.Role.SUMMARY, "We began."),
            Message.of("t1", Message.Role.TOOL_RESULT, "stray"),
            Message.of("t1", Message.Role.REASONING, "Hmm"),
            Message.of("t1", Message.Role.TOOL, "make test"),
            Message.of("t1", Message.Role.TOOL_RESULT, "failed\nred"),
            Message.of("t1", Message.Role.TOOL, "read_file a\n{\"path\":\"a\"}")
                .withOutcome(TurnOutcome.INTERRUPTED),
            Message.of("t2", Message.Role.USER, "Hello?"));
    VirtualScheduler time = new VirtualScheduler();
    Agent agent = Client.ANTHROPIC_BLOCKING.at(serve(says("Hi"))).fileTools().build();
    agent
        .open(AgentContext.builder("ann", folder, time, time).history(history).build())
        .prompt("t3", Prompt.of("Go"), event -> {});
    time.runUntilIdle();
    assertThat(server.latest().callsAndResultsPair()).isTrue();
    assertThat(server.latest().lines())
        .containsExactly(
            "user: [A summary of the earlier conversation]\nWe began.\n\n[The start of this turn is left out.]",
            "assistant: [An earlier tool call, which failed: make test]",
            "call: read_file {'path':'a'}",
            "tool: Error: the turn ended before this call had a result",
            "assistant: [This turn was cut off here.]",
            "user: Hello?",
            "assistant: [This turn ended with no more said.]",
            "user: Go");
  }

  @Test
  void oldOutputAndThenOldTurnsMakeRoom() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "x".repeat(700));
    Reply read = calls("read_file", "{'path':'a.txt'}");
    Session session =
        open(
            Client.OPEN_AI_BLOCKING
                .at(serve(read, read, says("Seen")))
                .fileTools()
                .maxContext(1000));
    soon(session.send("Read it twice"));
    assertThat(server.latest().lines())
        .filteredOn(line -> line.startsWith("tool: "))
        .containsExactly(
            "tool: [This output was left out to save room.]", "tool: 1\t" + "x".repeat(700));
    soon(session.send("y".repeat(900)));
    assertThat(server.latest().lines())
        .containsExactly("user: [Earlier turns are left out.]\n\n" + "y".repeat(900));
  }

  @ParameterizedTest
  @EnumSource
  void anImageIsSentAndAFileNeedsATool(Client client) {
    Session session = open(client.at(serve(says("A dot"))));
    soon(session.send(Prompt.of("What is it?").withImage("image/png", new byte[] {1, 2, 3})));
    assertThat(server.latest().lines()).containsExactly("user: What is it?", "user: <image>");
    assertThat(server.latest().body().toString()).contains("image/png", "AQID");
    assertThat(soon(session.send(Prompt.of("And this?").withFile("a.txt"))).reason())
        .contains("no tool to read it");
  }

  @Test
  void reasoningIsPassedOnAndAModelOfYourOwnNeedsNoFinishReason() {
    ChatModel model =
        new ChatModel() {
          @Override
          public ChatResponse doChat(ChatRequest request) {
            return ChatResponse.builder()
                .aiMessage(AiMessage.builder().thinking("Hmm").text("Yes").build())
                .build();
          }
        };
    Session session = open(LangChain4jAgent.builder(model));
    assertThat(soon(session.send("Well?")).outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(soon(session.history()).messages().stream().map(m -> m.role() + " " + m.text()))
        .containsExactly("USER Well?", "REASONING Hmm", "AGENT Yes");
  }

  private String mark(Session session) {
    return soon(sessions.conversations().outline(session.id())).mark();
  }

  @Test
  void aTurnThatANoticeBeganIsReplayedAsThat() {
    List<Message> history =
        List.of(
            Message.of("t1", Message.Role.NOTICE, "Mind a"),
            Message.of("t1", Message.Role.AGENT, "Minded"));
    VirtualScheduler time = new VirtualScheduler();
    Client.ANTHROPIC_BLOCKING
        .at(serve(says("Hi")))
        .build()
        .open(AgentContext.builder("ann", folder, time, time).history(history).build())
        .prompt("t2", Prompt.of("Go"), event -> {});
    time.runUntilIdle();
    assertThat(server.latest().lines())
        .containsExactly(
            "user: " + new Prompt.Notice("Mind a").text(), "assistant: Minded", "user: Go");
  }
}
