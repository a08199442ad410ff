package dev.muster.langchain4j;

import static dev.muster.langchain4j.Reply.calls;
import static dev.muster.langchain4j.Reply.error;
import static dev.muster.langchain4j.Reply.says;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.session.Session;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.Sessions;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.langchain4j.Reply.End;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How turns end, through the real clients and the real session machine. */
class EndingsTest extends ModelServerFixture {
  private static final Reply WRITE = calls("write_file", "{'path':'a.txt','content':'1'}");

  @ParameterizedTest
  @EnumSource
  void aLengthLimitTruncatesAndItsToolCallIsNotRun(Client client) {
    Reply cut =
        says("I will").and("write_file", "{'path':'a.txt','content':'ha'}").stopping("length");
    TurnResult result = ask(client.at(serve(cut)).fileTools());
    assertThat(result.outcome()).isEqualTo(TurnOutcome.TRUNCATED);
    assertThat(result.text()).isEqualTo("I will");
    assertThat(result.usage()).contains(Usage.of(100, 7));
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @EnumSource
  void aFilterOrARefusalIsRefusedAndAnUnknownReasonFails(Client client) {
    Reply no = says("No");
    Session session =
        open(
            client.at(
                serve(
                    no.stopping("content_filter"), no.stopping("refusal"), no.stopping("tired"))));
    assertThat(Stream.of("a", "b", "c").map(prompt -> soon(session.send(prompt)).outcome()))
        .containsExactly(TurnOutcome.REFUSED, TurnOutcome.REFUSED, TurnOutcome.FAILED);
  }

  @ParameterizedTest
  @EnumSource
  void anEmptyAnswerFails(Client client) {
    assertThat(ask(client.at(serve(says("")))).reason()).isEqualTo("the model's answer is empty");
  }

  @ParameterizedTest
  @EnumSource
  void aToolLoopIsBounded(Client client) {
    TurnResult result = ask(client.at(serve(WRITE)).fileTools().maxRequests(3));
    assertThat(result.outcome()).isEqualTo(TurnOutcome.TRUNCATED);
    assertThat(result.toolCalls()).isEqualTo(2);
    assertThat(server.requests).hasSize(3);
  }

  @ParameterizedTest
  @EnumSource
  void rateLimitsAndServerErrorsAreTriedAgainWithThePromptOnce(Client client) {
    TurnResult result =
        ask(
            client.at(
                serve(
                    error(429, "Slow down"), error(500, "Oops"), error(529, "Full"), says("Hi"))));
    assertThat(result.outcome()).as(result.reason()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(server.latest().lines()).containsExactly("user: Go");
  }

  @ParameterizedTest
  @EnumSource
  void aRateLimitAfterAnEditRepeatsTheRequestAndNotTheEdit(Client client) {
    TurnResult result =
        ask(client.at(serve(WRITE, error(429, "Slow down"), says("Done"))).fileTools());
    assertThat(result.outcome()).as(result.reason()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(result.toolCalls()).isEqualTo(1);
    assertThat(server.requests.get(2)).isEqualTo(server.requests.get(1));
  }

  @Test
  void theTwoKindsOfRetryDoNotMultiply() {
    Reply read = calls("list_files", "{'path':'.'}");
    TurnResult result =
        ask(Client.OPEN_AI_STREAMING.at(serve(read, error(503, "Down"))).fileTools());
    assertThat(result.reason()).contains("answered 503", "Down", "(tried 4 times)");
    assertThat(server.requests).hasSize(1 + 4);
  }

  @ParameterizedTest
  @EnumSource
  void lastingErrorsAreNamedAndNotTriedAgain(Client client) {
    Session session =
        open(client.at(serve(error(401, "Bad key"), error(429, "insufficient_quota"))));
    assertThat(soon(session.send("a")).reason()).contains("answered 401", "Bad key");
    assertThat(soon(session.send("b")).reason()).contains("insufficient_quota");
    assertThat(server.requests).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource
  void aKeyThatWasReadWithItsLineEndingIsNotQuoted(Client client) {
    TurnResult result = ask(client.at(serve(says("Hi")), "hunter2\r\nhunter3"));
    assertThat(result.reason()).doesNotContain("hunter").contains("the key", "line break");
  }

  @Test
  void credentialsInAnErrorAreLeftOut() {
    String said = "Got Bearer hunter2 for http://ann:hunter2@127.0.0.1/v1?a=b&api_key=hunter2 here";
    assertThat(ask(Client.OPEN_AI_STREAMING.at(serve(error(403, said)))).reason())
        .doesNotContain("hunter2")
        .contains("answered 403", "127.0.0.1/v1?a=b", " here");
  }

  @ParameterizedTest
  @CsvSource({
    "OPEN_AI_BLOCKING, DROPPED",
    "ANTHROPIC_BLOCKING, DROPPED",
    "OPEN_AI_STREAMING, DROPPED",
    "OPEN_AI_STREAMING, EARLY",
    "OPEN_AI_STREAMING, OVERLOADED",
    "ANTHROPIC_STREAMING, DROPPED",
    "ANTHROPIC_STREAMING, OVERLOADED",
    "HANDLER_STREAMING, DROPPED",
    "HANDLER_STREAMING, EARLY",
    "HANDLER_STREAMING, OVERLOADED"
  })
  void aResponseThatStopsIsTriedAgainAndThenFails(Client client, End end) {
    TurnResult result = ask(client.at(serve(says("All is well").ending(end))));
    assertThat(result.outcome()).isEqualTo(TurnOutcome.FAILED);
    assertThat(result.reason()).endsWith("(tried 4 times)");
  }

  /** Its client reports nothing when a response ends in good order before the message has. */
  @Test
  void anAnthropicStreamThatEndsEarlyIsLeftToTheWatchdog() {
    VirtualScheduler time = new VirtualScheduler();
    Agent agent = Client.ANTHROPIC_STREAMING.at(serve(says("All").ending(End.EARLY))).build();
    try (Sessions virtual = Sessions.builder().scheduler(time).executor(time).build()) {
      Session session =
          time.await(virtual.open(SessionOptions.builder("ann", agent, folder).build()));
      CompletableFuture<TurnResult> turn = session.send("Go");
      time.runUntilIdle();
      soon(server.hungUp);
      assertThat(time.await(turn).outcome()).isEqualTo(TurnOutcome.STALLED);
    }
  }

  @Test
  void textThatWasPassedOnIsNeverRepeatedByARetry() {
    TurnResult result =
        ask(
            Client.OPEN_AI_STREAMING
                .at(serve(WRITE, says("Half").ending(End.EARLY), says("Whole")))
                .fileTools());
    assertThat(result.reason()).contains("stream stopped", "may have changed something");
    assertThat(result.text()).isEqualTo("Half");
  }

  @ParameterizedTest
  @EnumSource
  void anAbortHangsUpInMidAnswer(Client client) {
    Session session = open(client.at(serve(says("I am").ending(End.HANGS), says("Back"))));
    abortAndGoOn(session);
  }

  @ParameterizedTest
  @EnumSource(names = "HANDLER_STREAMING", mode = EnumSource.Mode.EXCLUDE)
  void anAbortHangsUpBeforeTheFirstByte(Client client) {
    abortAndGoOn(open(client.at(serve(says("").ending(End.SILENT), says("Back")))));
  }

  private void abortAndGoOn(Session session) {
    CompletableFuture<TurnResult> turn = session.send("Go");
    soon(server.hanging);
    session.abort();
    assertThat(soon(turn).outcome()).isEqualTo(TurnOutcome.ABORTED);
    soon(server.hungUp);
    assertThat(soon(session.send("Again")).text()).isEqualTo("Back");
    assertThat(server.latest().lines().get(1)).endsWith("[This turn was cut off here.]");
  }
}
