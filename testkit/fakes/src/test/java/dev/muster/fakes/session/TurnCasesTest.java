package dev.muster.fakes.session;

import static dev.muster.core.turn.domain.TurnOutcome.ABORTED;
import static dev.muster.core.turn.domain.TurnOutcome.COMPLETED;
import static dev.muster.core.turn.domain.TurnOutcome.FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.session.SessionOptions;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.Prompt;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TurnCasesTest extends SessionFixture {
  @Test
  void aStoppedTurnsHalfAnswerIsInTheHistoryOnce() {
    open(Script.says("half ").pause(seconds(1)).say("an answer").hang());
    CompletableFuture<TurnResult> turn = session.send("ask");
    // The second piece is still in its batch when the stop comes.
    time.advance(Duration.ofMillis(1010));
    session.abort();
    assertThat(time.await(turn).text()).isEqualTo("half an answer");
    assertThat(history()).containsExactly("USER ask", "AGENT half an answer <aborted>");
  }

  @Test
  void aSecondStopOrOneWithNoTurnEmitsNothing() {
    open(Script.empty().hang());
    session.abort();
    assertThat(events(SessionEvent.class)).isEmpty();
    CompletableFuture<TurnResult> turn = session.send("ask");
    time.advance(seconds(1));
    session.abort();
    session.abort();
    assertThat(time.await(turn).outcome()).isEqualTo(ABORTED);
    int count = events(SessionEvent.class).size();
    session.abort();
    assertThat(events(SessionEvent.class)).hasSize(count);
    assertThat(events(SessionEvent.TurnEnded.class)).hasSize(1);
    assertThat(agent.cancelled()).hasSize(1);
  }

  @Test
  void aStopWhileTheAgentOpensEndsItAndSendsNoPrompt() {
    open(ScriptedAgent.of(Script.says("late")).openingAfter(seconds(10)), options -> options);
    CompletableFuture<TurnResult> turn = session.send("ask");
    time.advance(seconds(1));
    session.abort();
    assertThat(time.await(turn).outcome()).isEqualTo(ABORTED);
    time.advance(seconds(60));
    assertThat(agent.requests()).isEmpty();
    assertThat(agent.openSessions()).isZero();
  }

  @Test
  void textAroundAToolCallIsAllInTheResultAndOnceInTheHistory() {
    open(Script.says("Let me ").say("look.").tool(BUILD, "green").say("It builds."));
    assertThat(turn("ask").text()).isEqualTo("Let me look.\nIt builds.");
    assertThat(history())
        .containsExactly(
            "USER ask",
            "AGENT Let me look.",
            "TOOL mvn verify",
            "TOOL_RESULT green",
            "AGENT It builds.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'Write the '|file|'Write the file'",
        "Planning|@worker:a|'Planning\n@worker:a'",
        "'Done.\n'|Next|'Done.\nNext'"
      })
  void aToolCallPartsSentencesAndNotWords(String before, String after, String whole) {
    open(Script.says(before).tool(BUILD, "").say(after));
    assertThat(turn("ask").text()).isEqualTo(whole);
  }

  @Test
  void anErrorAfterTextKeepsTheText() {
    open(Script.says("so far").fail("rate limit"));
    TurnResult result = turn("ask");
    assertThat(List.of(result.outcome(), result.reason(), result.text()))
        .containsExactly(FAILED, "rate limit", "so far");
  }

  @ParameterizedTest
  @CsvSource({"LIMIT,TRUNCATED", "REFUSED,REFUSED", "CANCELLED,ABORTED"})
  void onlyAFinishedTurnIsCompleted(StopReason reason, TurnOutcome outcome) {
    open(Script.says("text").stop(reason));
    assertThat(turn("ask").outcome()).isEqualTo(outcome);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 70})
  void fiftyReasoningDeltasAreOneMessage(int millisApart) {
    Script script = Script.empty();
    for (int i = 0; i < 50; i++) {
      script =
          script
              .think("ab")
              .emit(new AgentEvent.Used(Usage.of(0, 1)))
              .pause(Duration.ofMillis(millisApart));
    }
    open(script.say("so"));
    assertThat(turn("ask").usage()).contains(Usage.of(0, 50));
    assertThat(history()).containsExactly("USER ask", "REASONING " + "ab".repeat(50), "AGENT so");
  }

  @Test
  void streamedTextIsDurableWithinASecond() {
    open(Script.says("early").hang());
    session.send("ask");
    time.advance(seconds(1));
    assertThat(history()).containsExactly("USER ask", "AGENT early");
  }

  @Test
  void aCharacterSplitBetweenBatchesSurvivesTheJournal() {
    open(Script.says("a\ud83d").pause(seconds(1)).say("\ude00b"));
    turn("ask");
    assertThat(history()).contains("AGENT a😀b");
    for (Journal.Entry entry : journal.readForwards("session/" + session.id(), 0, 100).join()) {
      assertThat(UTF_8.newEncoder().canEncode(entry.event().json())).isTrue();
    }
  }

  @Test
  void promptsQueueInOrderUpToTheBound() {
    SessionLimits limits = SessionLimits.builder().queue(2).build();
    open(
        ScriptedAgent.answering(
            request -> Script.says("re ").pause(seconds(1)).say(request.prompt().text())),
        options -> options.limits(limits));
    List<CompletableFuture<TurnResult>> turns =
        Stream.of("a", "b", "c", "d").map(session::send).toList();
    TurnResult overflow = time.await(turns.get(3));
    assertThat(overflow.outcome()).isEqualTo(FAILED);
    assertThat(overflow.reason()).isEqualTo("the queue is at its limit of 2 prompts");
    time.await(turns.get(2));
    assertThat(history())
        .containsExactly("USER a", "AGENT re a", "USER b", "AGENT re b", "USER c", "AGENT re c");
  }

  @Test
  void anEarlierTurnsLateEventsLeaveTheNextUntouched() {
    List<Consumer<AgentEvent>> sinks = new ArrayList<>();
    session =
        time.await(
            sessions.open(
                SessionOptions.builder("chat", context -> new ManualSession(sinks), folder)
                    .build()));
    CompletableFuture<TurnResult> first = session.send("one");
    time.runUntilIdle();
    sinks.get(0).accept(new AgentEvent.Ended(StopReason.FINISHED));
    time.await(first);
    CompletableFuture<TurnResult> second = session.send("two");
    time.runUntilIdle();
    sinks.get(0).accept(new AgentEvent.Text("stale"));
    sinks.get(0).accept(new AgentEvent.Ended(StopReason.FINISHED));
    time.advance(seconds(100));
    assertThat(second).isNotDone();
    sinks.get(1).accept(new AgentEvent.Text("fresh"));
    sinks.get(1).accept(new AgentEvent.Ended(StopReason.FINISHED));
    assertThat(time.await(second).text()).isEqualTo("fresh");
  }

  @Test
  void anAgentThatCannotOpenFailsTheTurnWithItsCause() {
    open(ScriptedAgent.of().failingToOpen("log in first"), options -> options);
    assertThat(turn("ask").reason()).isEqualTo("log in first");
    assertThat(agent.openSessions()).isZero();
  }

  @Test
  void anAgentThatNeverOpensFailsTheTurn() {
    open(ScriptedAgent.of().openingAfter(Duration.ofDays(1)), options -> options);
    assertThat(timeUntil(FAILED)).isEqualTo(seconds(120));
    assertThat(agent.openSessions()).isZero();
  }

  @Test
  void anAgentThatThrowsFailsTheTurn() {
    Agent broken =
        context -> {
          throw new IllegalStateException("no key");
        };
    session = time.await(sessions.open(SessionOptions.builder("chat", broken, folder).build()));
    assertThat(turn("ask").reason()).isEqualTo("IllegalStateException: no key");
  }

  @Test
  void aDeadAgentIsReplacedAndANoticeSaysSo() {
    open(Script.says("one"), Script.empty().die("exit code 137"), Script.says("back"));
    turn("a");
    assertThat(turn("b").outcome()).isEqualTo(FAILED);
    TurnResult result = turn("c");
    assertThat(result.outcome()).isEqualTo(COMPLETED);
    assertThat(result.notices())
        .singleElement()
        .asString()
        .contains("a new one was given the history");
    assertThat(lines(agent.opened().get(1).history()))
        .containsExactly("USER a", "AGENT one", "USER b <failed>");
  }

  @Test
  void filesImagesInstructionsAndTheModelReachTheAgent() {
    open(options -> options.model("small").instructions("Be brief."), Script.says("a cat"));
    Prompt prompt =
        Prompt.of("What is this?").withFile("notes.md").withImage("image/png", new byte[] {1, 2});
    time.await(session.send(prompt));
    assertThat(agent.requests().get(0).prompt()).isEqualTo(prompt);
    assertThat(agent.opened().get(0).model()).contains("small");
    assertThat(agent.opened().get(0).instructions()).isEqualTo("Be brief.");
    assertThat(history().get(0))
        .isEqualTo("USER What is this?\n\n[file: notes.md]\n\n[image: image/png]");
  }

  @Test
  void theAgentIsNotPromptedUntilTheTurnIsDurable() {
    open(Script.says("hello"));
    journal.gate = new CompletableFuture<>();
    CompletableFuture<TurnResult> turn = session.send("ask");
    time.advance(seconds(10));
    assertThat(agent.opened()).isEmpty();
    assertThat(events).isEmpty();
    journal.gate.complete(null);
    assertThat(time.await(turn).outcome()).isEqualTo(COMPLETED);
  }

  @Test
  void closingAbortsTheRunningAndTheQueuedTurnsAndEndsTheAgent() {
    open(Script.says("half").hang());
    CompletableFuture<TurnResult> running = session.send("a");
    CompletableFuture<TurnResult> queued = session.send("b");
    time.advance(seconds(1));
    time.await(session.close());
    assertThat(List.of(time.await(running).outcome(), time.await(queued).outcome()))
        .containsOnly(ABORTED);
    assertThat(agent.openSessions()).isZero();
    assertThat(history()).containsExactly("USER a", "AGENT half <aborted>");
    assertThatIllegalStateException()
        .isThrownBy(() -> session.send("c"))
        .withMessage("the session 'chat' is closed");
  }

  /** Leaves every event to the test. */
  private record ManualSession(List<Consumer<AgentEvent>> sinks) implements AgentSession {
    @Override
    public CompletionStage<Ready> ready() {
      return completedFuture(new Ready("manual", false));
    }

    @Override
    public void prompt(String turn, Prompt prompt, Consumer<AgentEvent> events) {
      sinks.add(events);
    }

    @Override
    public void cancel(String turn) {}

    @Override
    public CompletionStage<Void> close() {
      return CompletableFuture.allOf();
    }
  }
}
