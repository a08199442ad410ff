package dev.muster.fakes.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A turn ends for its true reason, whatever a scripted agent makes of it. */
class TurnOutcomeTest extends SessionFixture {
  private static final String LIMIT = "Usage limit reached. It resets at 18:00";

  private static Script call(String title, int seconds, boolean succeeded, String output) {
    return Script.empty()
        .emit(new AgentEvent.ToolStarted(ToolCall.of("c", ToolKind.EXECUTE, title)))
        .pause(seconds(seconds))
        .emit(new AgentEvent.ToolEnded("c", succeeded, output));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Let me check the file again. ", "Hmm. ", "wait ", "让我再想想。"})
  void aThoughtThatRepeatsIsALoop(String thought) {
    open(Script.empty().forever(Duration.ofMillis(1), Script.empty().think(thought)));

    assertThat(timeUntil(TurnOutcome.LOOPING)).isLessThan(seconds(4));
  }

  @Test
  void aSentenceThatRepeatsIsALoopEvenInOnePieceWithAnEndBehindIt() {
    open(Script.says("First this. " + "I will now fix the test.\n".repeat(4000)));

    TurnResult result = turn("go");

    assertThat(result.outcome()).isEqualTo(TurnOutcome.LOOPING);
    assertThat(result.reason()).startsWith("the agent wrote the same words at least 3");
    assertThat(result.text()).startsWith("First this. I will now fix");
  }

  @Test
  void dataThatRepeatsAndSentencesThatDifferAreNoLoop() {
    String rows =
        IntStream.range(0, 4000)
            .mapToObj(n -> "Case " + n + " passes.\n")
            .collect(Collectors.joining());
    open(Script.says("0, ".repeat(9000) + "-".repeat(20_000) + "null,\n".repeat(4000) + rows));

    assertThat(turn("go").outcome()).isEqualTo(TurnOutcome.COMPLETED);
  }

  @Test
  void theSameSentenceBeforeEachOfManyCallsIsNoLoop() {
    Script script = Script.empty();
    for (int n = 0; n < 400; n++) {
      script =
          script
              .say("Now I will read the next of the files in the list. ")
              .tool(ToolCall.of("c", ToolKind.READ, "read " + n), "text");
    }
    open(script);

    assertThat(turn("go").outcome()).isEqualTo(TurnOutcome.COMPLETED);
  }

  @Test
  void twelveEqualWaitsOnAQuietBuildAreNoLoop() {
    Script waits = Script.empty();
    for (int n = 0; n < 12; n++) {
      waits =
          waits
              .emit(new AgentEvent.ToolStarted(BUILD))
              .pause(seconds(3))
              .emit(new AgentEvent.ToolEnded(BUILD.id(), true, ""))
              .tool(ToolCall.of("look", ToolKind.READ, "read build.log"), "compiling");
    }
    open(waits.say("Built."));

    TurnResult result = turn("go");

    assertThat(result.outcome()).isEqualTo(TurnOutcome.COMPLETED);
    assertThat(result.notices()).isEmpty();
  }

  @Test
  void waitsWithoutEndGetAsLongAsOneSilentTool() {
    open(Script.empty().forever(Duration.ofMillis(1), call("sleep 3", 3, true, "")));

    assertThat(timeUntil(TurnOutcome.LOOPING)).isBetween(seconds(600), seconds(610));
  }

  @Test
  void aSlowCallThatKeepsFailingIsNoWait() {
    open(Script.empty().forever(Duration.ofMillis(1), call("npm test", 3, false, "1 failed")));

    assertThat(timeUntil(TurnOutcome.LOOPING)).isLessThan(seconds(31));
  }

  @Test
  void aCallThatIsAnnouncedAgainAndAgainStallsAndIsNamed() {
    open(
        Script.empty().forever(seconds(5), Script.empty().emit(new AgentEvent.ToolStarted(BUILD))));

    assertThat(timeUntil(TurnOutcome.STALLED)).isEqualTo(seconds(600));
    assertThat(session.state().lastResult().orElseThrow().reason())
        .isEqualTo("the agent was silent for 10m with a tool running: 'mvn verify'");
    assertThat(time.await(sessions.report(session.id(), false)).toString())
        .contains("with a tool running")
        .doesNotContain("mvn verify");
  }

  @Test
  void blankTextIsNoProgress() {
    open(Script.empty().forever(seconds(5), Script.says(" ").think("\n")));

    assertThat(timeUntil(TurnOutcome.STALLED)).isEqualTo(seconds(120));
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "…\n", "⠋", "⏳ "})
  void textWithNoWordsIsNoProgress(String mark) {
    open(Script.empty().forever(seconds(5), Script.says(mark).think(mark)));

    assertThat(timeUntil(TurnOutcome.STALLED)).isEqualTo(seconds(120));
  }

  @Test
  void thoughtsThatComeRoundAgainAreNoProgress() {
    open(Script.empty().forever(seconds(5), Script.empty().think("Thinking").think("Working")));

    assertThat(timeUntil(TurnOutcome.STALLED)).isBetween(seconds(120), seconds(140));
  }

  @Test
  void aThoughtThatComesLetterByLetterIsProgress() {
    Script script = Script.empty();
    for (char letter : "a banana and an ananas, and an ananas and a banana".toCharArray()) {
      script = script.pause(seconds(30)).think(String.valueOf(letter));
    }
    open(script.say("Fruit."));

    assertThat(turn("go").outcome()).isEqualTo(TurnOutcome.COMPLETED);
  }

  @Test
  void aCallWhoseTitleKeepsChangingStalls() {
    Script script = Script.empty();
    for (int n = 0; n < 200; n++) {
      ToolCall call = ToolCall.of("c", ToolKind.EXECUTE, n % 2 == 0 ? "make" : "make, " + n + "s");
      script = script.emit(new AgentEvent.ToolStarted(call)).pause(seconds(5));
    }
    open(script);

    assertThat(timeUntil(TurnOutcome.STALLED)).isEqualTo(seconds(600));
  }

  @Test
  void aCallsInputIsProgressOnlyWhenItIsNew() {
    Script script = Script.empty();
    for (int n = 0; n < 20; n++) {
      script =
          script.emit(new AgentEvent.ToolStarted(BUILD.withInput("" + n % 3))).pause(seconds(70));
    }
    open(script);

    assertThat(timeUntil(TurnOutcome.STALLED)).isEqualTo(seconds(140 + 600));
  }

  @Test
  void aTurnThatEndsWithACallOpenNamesIt() {
    open(Script.empty().emit(new AgentEvent.ToolStarted(BUILD)).say("All tests pass."));

    assertThat(turn("go").notices())
        .containsExactly("the agent ended its turn with a tool still running: 'mvn verify'");
  }

  @Test
  void aUsageLimitIsAFailureWithItsTimeHoweverItIsTold() {
    open(
        Script.says(LIMIT),
        Script.says("NO_FINDINGS\n").say(LIMIT),
        Script.empty().emit(new AgentEvent.Failed("429: " + LIMIT, true)),
        Script.says("I will build it.").tool(BUILD, "ok").say(LIMIT));

    for (int n = 0; n < 4; n++) {
      TurnResult result = turn("go");
      assertThat(result.outcome()).isEqualTo(TurnOutcome.FAILED);
      assertThat(result.reason()).endsWith(LIMIT);
      FailureCause.UsageLimit limit = (FailureCause.UsageLimit) result.cause().orElseThrow();
      assertThat(LocalTime.ofInstant(limit.resetsAt().orElseThrow(), ZoneOffset.UTC))
          .isEqualTo(LocalTime.of(18, 0));
    }
    assertThat(agent.requests()).hasSize(4);
  }

  @Test
  void anAnswerAboutUsageLimitsIsAnAnswer() {
    open(Script.says("I added the message \"" + LIMIT + "\" to the quota check, with a test."));

    assertThat(turn("go").outcome()).isEqualTo(TurnOutcome.COMPLETED);
  }
}
