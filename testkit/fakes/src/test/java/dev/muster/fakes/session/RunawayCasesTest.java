package dev.muster.fakes.session;

import static dev.muster.core.turn.domain.TurnOutcome.COMPLETED;
import static dev.muster.core.turn.domain.TurnOutcome.FAILED;
import static dev.muster.core.turn.domain.TurnOutcome.LOOPING;
import static dev.muster.core.turn.domain.TurnOutcome.TRUNCATED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.agent.domain.StopReason;
import dev.muster.core.session.domain.SessionEvent;
import dev.muster.core.session.domain.SessionLimits;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.ToolCall;
import dev.muster.core.turn.domain.ToolKind;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RunawayCasesTest extends SessionFixture {
  private static final Script BUSY = Script.empty().emit(new AgentEvent.Failed("overloaded", true));

  private static Script calls(int count, IntFunction<String> path, IntFunction<String> output) {
    Script script = Script.empty();
    for (int i = 0; i < count; i++) {
      script =
          script
              .say("Trying again. ")
              .tool(
                  ToolCall.of("call-" + i, ToolKind.READ, "read").withPaths(List.of(path.apply(i))),
                  output.apply(i));
    }
    return script;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aRoundOfCallsWithTheSameResultsIsWarnedOfAndThenEnded(int length) {
    open(calls(100, i -> "file-" + i % length, i -> "same"));
    TurnResult result = turn("go");
    assertThat(result.outcome()).isEqualTo(LOOPING);
    assertThat(result.toolCalls()).isEqualTo(10 * length);
    List<SessionEvent> all = events(SessionEvent.class);
    int warning = all.indexOf(events(SessionEvent.Noticed.class).get(0));
    assertThat(all.subList(0, warning))
        .filteredOn(SessionEvent.ToolEnded.class::isInstance)
        .hasSize(5 * length);
    assertThat(result.notices()).hasSize(1);
    assertThat(agent.cancelled()).hasSize(1);
  }

  @Test
  void askingForTheSameDeniedThingForEverIsALoop() {
    open(
        Script.empty()
            .forever(seconds(1), Script.empty().ask(BUILD, Script.empty(), Script.empty())));
    assertThat(turn("go").outcome()).isEqualTo(LOOPING);
  }

  @Test
  void aPollWhoseResultChangesAndATourOfManyFilesAreNoLoops() {
    open(
        calls(50, i -> "status", i -> i + "%"),
        calls(50, i -> "file-" + i, i -> "same"),
        calls(4, i -> "a", i -> "same"),
        calls(4, i -> "a", i -> "same"));
    assertThat(Stream.of("poll", "tour", "few", "few more").map(this::turn))
        .allMatch(result -> result.outcome() == COMPLETED && result.notices().isEmpty());
  }

  static Stream<Arguments> budgets() {
    return Stream.of(
        Arguments.of(Budget.none().withTokens(250), "250 tokens", 2),
        Arguments.of(Budget.none().withCost(new BigDecimal("0.50")), "$0.5", 4),
        Arguments.of(Budget.none().withTime(Duration.ofMillis(7500)), "7500ms", 7));
  }

  @ParameterizedTest
  @MethodSource("budgets")
  void aTurnEndsAtItsBudgetWithItsTextKept(Budget budget, String words, int pauses) {
    Script spend =
        Script.says("x")
            .emit(new AgentEvent.Used(Usage.of(60, 40).withCost(new BigDecimal("0.1"))));
    open(options -> options.turnBudget(budget), Script.empty().forever(seconds(1), spend));
    TurnResult result = turn("go");
    assertThat(List.of(result.outcome(), result.reason(), result.budgetExhausted(), result.text()))
        .containsExactly(
            TRUNCATED, "the turn reached its budget of " + words, true, "x".repeat(pauses + 1));
  }

  @Test
  void aBudgetThatCannotBeEnforcedIsSaidToBe() {
    open(
        options -> options.turnBudget(Budget.none().withTokens(100).withCost(BigDecimal.ONE)),
        Script.says("a"),
        Script.says("b").emit(new AgentEvent.Used(Usage.of(1, 1))));
    assertThat(turn("silent on usage").notices())
        .hasSize(2)
        .allMatch(notice -> notice.endsWith("cannot be enforced"));
    assertThat(turn("silent on cost").notices())
        .containsExactly("the agent reported no cost, so the cost budget cannot be enforced");
  }

  @Test
  void aPassingFailureIsTriedAgainAfterGrowingWaitsAndTheAnswerIsNotDoubled() {
    open(
        BUSY,
        Script.says("The ans")
            .tool(ToolCall.of("r", ToolKind.READ, "read"), "")
            .emit(new AgentEvent.Failed("overloaded", true)),
        Script.says("The answer"));
    assertThat(timeUntil(COMPLETED)).isEqualTo(seconds(2 + 4));
    assertThat(session.state().lastResult().orElseThrow().text()).isEqualTo("The answer");
    assertThat(events(SessionEvent.TurnEnded.class)).hasSize(1);
  }

  @Test
  void retriesAreBounded() {
    open(ScriptedAgent.answering(request -> BUSY), options -> options);
    assertThat(timeUntil(FAILED)).isEqualTo(seconds(2 + 4 + 8));
    assertThat(session.state().lastResult().orElseThrow().reason())
        .isEqualTo("overloaded (tried 4 times)");
  }

  static Stream<Script> changes() {
    return Stream.of(
        Script.empty().write("a.txt", "x"),
        Script.empty().emit(new AgentEvent.ToolStarted(BUILD)),
        Script.empty()
            .ask(
                ToolCall.of("e", ToolKind.EDIT, "edit").withPaths(List.of("a")),
                Script.empty(),
                Script.empty()));
  }

  @ParameterizedTest
  @MethodSource("changes")
  void aTurnThatMayHaveChangedSomethingIsNeverTriedAgain(Script change) {
    open(change.emit(new AgentEvent.Failed("overloaded", true)), Script.says("twice"));
    assertThat(turn("go").reason()).startsWith("overloaded (not tried again");
    assertThat(agent.requests()).hasSize(1);
  }

  @Test
  void aStopDuringTheWaitEndsTheTurnAtOnce() {
    open(BUSY, Script.says("late"));
    time.schedule(seconds(1), session::abort);
    assertThat(timeUntil(TurnOutcome.ABORTED)).isEqualTo(seconds(1));
    time.advance(seconds(60));
    assertThat(agent.requests()).hasSize(1);
  }

  @Test
  void theWaitIsNotSilenceButCountsAgainstTheTimeBudget() {
    SessionLimits limits = SessionLimits.builder().idle(seconds(1)).build();
    open(
        ScriptedAgent.answering(request -> BUSY),
        options -> options.limits(limits).turnBudget(Budget.none().withTime(seconds(10))));
    assertThat(timeUntil(TRUNCATED)).isEqualTo(seconds(10));
  }

  @Test
  void whatAStoppedTurnReportsAsItStopsIsCounted() {
    Script late =
        Script.empty()
            .pause(seconds(121))
            .emit(new AgentEvent.Used(Usage.of(900, 100)))
            .stop(StopReason.CANCELLED)
            .ignoringCancel();
    open(options -> options.turnBudget(Budget.none().withTokens(500)), late);
    TurnResult result = turn("go");
    assertThat(List.of(result.outcome(), result.usage(), result.budgetExhausted()))
        .containsExactly(TurnOutcome.STALLED, Optional.of(Usage.of(900, 100)), true);
  }
}
