package dev.muster.langchain4j;

import static dev.muster.langchain4j.Reply.calls;
import static dev.muster.langchain4j.Reply.error;
import static dev.muster.langchain4j.Reply.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.muster.core.session.Session;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The blocking clients with their own retries left on, which wait in real time. */
class DefaultClientsTest extends ModelServerFixture {
  /** One failure is cured by the client; the third in a row reaches the agent. */
  @ParameterizedTest
  @CsvSource({"anthropic, 1", "openai, 3"})
  void theClientsRetriesComeFirstAndRepeatNoEdit(String provider, int failures) {
    List<Reply> replies = new ArrayList<>(Collections.nCopies(failures, error(429, "Slow down")));
    replies.add(0, calls("write_file", "{'path':'a.txt','content':'1'}"));
    replies.add(says("Done"));
    serve(replies.toArray(Reply[]::new));
    TurnResult result = ask(LangChain4jAgent.builder(model(provider)).fileTools());
    assertThat(result.outcome()).as(result.reason()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(result.toolCalls()).isEqualTo(1);
    assertThat(server.requests).hasSize(failures + 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"anthropic", "openai"})
  void neitherABadKeyNorAnAbortIsTriedAgain(String provider) {
    serve(error(401, "Bad key"), says("").ending(Reply.End.SILENT), says("Too late"));
    ChatModel real = model(provider);
    CompletableFuture<Void> returned = new CompletableFuture<>();
    ChatModel watched =
        new ChatModel() {
          @Override
          public ChatResponse chat(ChatRequest request) {
            try {
              return real.chat(request);
            } finally {
              if (server.hanging.isDone()) {
                returned.complete(null);
              }
            }
          }
        };
    Session session = open(LangChain4jAgent.builder(watched));
    assertThat(soon(session.send("a")).reason()).contains("answered 401");
    CompletableFuture<TurnResult> turn = session.send("b");
    soon(server.hanging);
    session.abort();
    assertThat(soon(turn).outcome()).isEqualTo(TurnOutcome.ABORTED);
    soon(returned);
    assertThat(server.requests).hasSize(2);
  }

  private ChatModel model(String provider) {
    String url = server.url();
    return provider.equals("openai")
        ? OpenAiChatModel.builder().baseUrl(url).apiKey("none").modelName("small").build()
        : AnthropicChatModel.builder().baseUrl(url).apiKey("none").modelName("small").build();
  }
}
