package dev.muster.langchain4j;

import static dev.muster.langchain4j.Reply.calls;
import static dev.muster.langchain4j.Reply.error;
import static dev.muster.langchain4j.Reply.says;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.langchain4j.model.anthropic.AnthropicStreamingChatModel;
import dev.muster.core.session.Session;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a client or its provider limits: output, thinking, the context and the allowance. */
class ProviderLimitsTest extends ModelServerFixture {
  private static final Reply TOO_LONG =
      error(400, "prompt is too long: 9000 tokens > 8000 maximum");
  private static final Reply LIST = calls("list_files", "{'path':'.'}");

  private List<Integer> outputLimits() {
    return server.requests.stream().map(sent -> sent.body().path("max_tokens").asInt()).toList();
  }

  /** A server that refuses a conversation of more characters than this. */
  private ModelServer holding(int characters, Reply refusal, Function<Request, Reply> script) {
    server =
        new ModelServer(
            request ->
                String.join("", request.lines()).length() > characters
                    ? refusal
                    : script.apply(request));
    return server;
  }

  private static void assertCompleted(TurnResult result) {
    assertThat(result.outcome()).as(result.reason()).isEqualTo(TurnOutcome.COMPLETED);
  }

  @ParameterizedTest
  @CsvSource({"ANTHROPIC_BLOCKING,32000", "ANTHROPIC_STREAMING,32000", "OPEN_AI_STREAMING,0"})
  void thereIsRoomToWriteAFile(Client client, int tokens) {
    assertCompleted(ask(client.at(serve(says("Hi")))));
    assertThat(outputLimits()).containsExactly(tokens);
  }

  @ParameterizedTest
  @CsvSource({"2000,1500,2000", ",40000,48192"})
  void theHostsOwnLimitIsKeptAndItsThinkingHasRoom(Integer own, int budget, int sent) {
    AnthropicStreamingChatModel model =
        AnthropicStreamingChatModel.builder()
            .baseUrl(serve(says("Hi")).url())
            .apiKey("none")
            .modelName("small")
            .temperature(1.0)
            .maxTokens(own)
            .thinkingType("enabled")
            .thinkingBudgetTokens(budget)
            .build();
    assertCompleted(ask(LangChain4jAgent.builder(model)));
    assertThat(outputLimits()).containsExactly(sent);
    assertThat(server.latest().body().at("/thinking/budget_tokens").asInt()).isEqualTo(budget);
    assertThat(server.latest().body().path("temperature").asInt()).isEqualTo(1);
  }

  @Test
  void aModelThatAllowsLessOutputIsAskedForLess() {
    Reply refusal = error(400, "max_tokens: 32000 > 4096, which is the maximum allowed");
    Session session = open(Client.ANTHROPIC_STREAMING.at(serve(refusal, refusal, says("Hi"))));
    assertCompleted(soon(session.send("a")));
    assertCompleted(soon(session.send("b")));
    assertThat(outputLimits()).containsExactly(32_000, 8192, 4096, 4096);
  }

  @ParameterizedTest
  @EnumSource(names = {"ANTHROPIC_BLOCKING", "ANTHROPIC_STREAMING"})
  void thinkingIsShownAndSentBackWithItsSignature(Client client) {
    Session session = open(client.at(serve(LIST.after("Look first"), says("Empty"))).fileTools());
    assertCompleted(soon(session.send("Go")));
    JsonNode block = server.latest().body().at("/messages/1/content/0");
    assertThat(block.path("thinking").asText()).isEqualTo("Look first");
    assertThat(block.path("signature").asText()).isEqualTo("signed");
    assertThat(soon(session.history()).messages().stream().map(m -> m.role() + " " + m.text()))
        .containsOnlyOnce("REASONING Look first");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ANTHROPIC_STREAMING|400|prompt is too long: 210000 tokens > 200000 maximum
          ANTHROPIC_BLOCKING|400|input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000
          ANTHROPIC_STREAMING|413|Request exceeds the maximum allowed number of bytes.
          ANTHROPIC_BLOCKING|400|Input is too long for requested model.
          OPEN_AI_BLOCKING|400|This model's maximum context length is 128000 tokens.
          OPEN_AI_STREAMING|400|Your input exceeds the context window of this model.
          OPEN_AI_STREAMING|400|Input tokens exceed the configured limit of 272000 tokens.
          OPEN_AI_STREAMING|429|Request too large for gpt-4o on tokens per min (TPM): Limit 30000
          OPEN_AI_STREAMING|400|The input token count (1200000) exceeds the maximum number of tokens allowed
          OPEN_AI_STREAMING|400|This model's maximum prompt length is 131072
          HANDLER_STREAMING|500|the request exceeds the available context size
          HANDLER_STREAMING|400|Please reduce the length of the messages or completion.
          """)
  void aConversationThatIsTooLongIsShortenedAndStaysSo(Client client, int status, String words) {
    Session session = open(client.at(holding(5000, error(status, words), any -> says("Yes"))));
    for (int i = 0; i < 12; i++) {
      assertCompleted(soon(session.send(i + "x".repeat(1000))));
      assertThat(server.latest().last()).endsWith(i + "x".repeat(1000));
    }
    assertThat(server.requests).hasSize(12 + 1).doesNotHaveDuplicates();
  }

  @Test
  void anOutputThatAloneIsTooLongLosesItsMiddle() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "first\n" + "middle\n".repeat(1500) + "last\n");
    Reply read = calls("read_file", "{'path':'a.txt'}");
    holding(3000, TOO_LONG, request -> request.lines().size() == 1 ? read : says("Seen"));
    TurnResult result = ask(Client.ANTHROPIC_STREAMING.at(server).fileTools());
    assertCompleted(result);
    assertThat(result.toolCalls()).isEqualTo(1);
    assertThat(server.latest().last()).contains("first", "characters are left out");
  }

  @ParameterizedTest
  @EnumSource(names = {"ANTHROPIC_STREAMING", "OPEN_AI_STREAMING"})
  void aTurnThatHasWrittenTooMuchLosesItsEarlierCalls(Client client) {
    AtomicInteger files = new AtomicInteger();
    String write = "{'path':'%d.txt','content':'" + "x".repeat(1000) + "'}";
    holding(
        4000,
        TOO_LONG,
        any ->
            files.get() == 8
                ? says("Done")
                : calls("write_file", write.replace("%d", "f" + files.incrementAndGet())));
    TurnResult result = ask(client.at(server).fileTools());
    assertCompleted(result);
    assertThat(result.toolCalls()).isEqualTo(8);
    assertThat(server.latest().lines())
        .startsWith("user: Go", "assistant: [Earlier tool calls are left out to save room.]");
  }

  @Test
  void aPromptThatAloneIsTooLongFailsOnceAndSpoilsNoLaterTurn() {
    Session session =
        open(Client.ANTHROPIC_STREAMING.at(holding(3000, TOO_LONG, any -> says("Yes"))));
    assertThat(soon(session.send("x".repeat(4000))).reason())
        .contains("too long", "shorten the prompt");
    assertCompleted(soon(session.send("Short")));
    assertThat(server.requests).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void aUsageLimitReachesTheSessionInItsOwnWordsAndIsNotTriedAgain(Client client) {
    String words =
        "You have reached your specified API usage limits. "
            + "See the plans. ".repeat(50)
            + "You will regain access on 2099-05-01 at 00:00 UTC.";
    TurnResult result = ask(client.at(serve(LIST, error(429, words))).fileTools());
    assertThat(result.outcome()).isEqualTo(TurnOutcome.FAILED);
    assertThat(result.reason()).contains(words);
    assertThat(server.requests).hasSize(2);
  }
}
