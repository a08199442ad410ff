package dev.muster.orchestration;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.Usage;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BudgetsTest extends VirtualRuns {
  private static final AgentEvent SPEND =
      new AgentEvent.Used(Usage.of(70, 30).withCost(new BigDecimal("0.25")));

  static Stream<Arguments> budgets() {
    return Stream.of(
        Arguments.of(Budget.none().withTokens(300), "300 tokens"),
        Arguments.of(Budget.none().withCost(BigDecimal.ONE), "$1"),
        Arguments.of(Budget.none().withTime(Duration.ofSeconds(12)), "12s"));
  }

  private RunResult runaway() {
    scripted.plays(ScriptedTeam.PLAN, Script.says(ScriptedTeam.BOTH).emit(SPEND));
    scripted.plays(
        "implementer",
        project.edit("half").forever(Duration.ofSeconds(1), Script.empty().emit(SPEND)));
    RunResult result = run();
    assertEnded(result, RunOutcome.BUDGET_EXHAUSTED, 1);
    assertThat(result.turns())
        .extracting(MemberTurn::text)
        .containsExactly(ScriptedTeam.BOTH, "Wrote half.");
    assertThat(result.changed()).isTrue();
    return result;
  }

  @ParameterizedTest
  @MethodSource("budgets")
  void aRunsBudgetEndsItInMidTurnWithTheWorkKept(Budget budget, String words) {
    options.budget(budget);
    RunResult result = runaway();
    assertThat(result.reason()).isEqualTo("the run reached its budget of " + words);
    budget
        .tokens()
        .ifPresent(limit -> assertThat(result.usage().orElseThrow().tokens()).isEqualTo(limit));
  }

  @ParameterizedTest
  @MethodSource("budgets")
  void aTurnsBudgetEndsTheRunToo(Budget budget, String words) {
    options.turnBudget(budget);
    assertThat(runaway().reason())
        .isEqualTo("implementer: the turn reached its budget of " + words);
  }

  @Test
  void sleepingDoesNotUseTheTimeBudget() {
    scripted.plays("implementer", Script.says("Done.").pause(Duration.ofSeconds(20)));
    options.budget(Budget.none().withTime(Duration.ofMinutes(1)));
    Run run = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(1));
    time.suspend(Duration.ofHours(8));
    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
  }

  @Test
  void theTimeBudgetAlsoStopsAGate() {
    options
        .budget(Budget.none().withTime(Duration.ofSeconds(30)))
        .gate(gate(n -> new CompletableFuture<>()));
    assertEnded(run(), RunOutcome.BUDGET_EXHAUSTED, 0);
  }

  @Test
  void aBudgetLetsTheIterationLimitBeLifted() {
    scripted
        .answers("implementer", n -> project.edit("v" + n).emit(SPEND))
        .says(ScriptedTeam.JUDGE, ScriptedTeam.NEEDS_WORK);
    options.noIterationLimit();
    assertThatIllegalArgumentException()
        .isThrownBy(this::run)
        .withMessage("a run with no limit on iterations needs a time or token budget");
    options.budget(Budget.none().withTokens(2500));
    assertEnded(run(), RunOutcome.BUDGET_EXHAUSTED, 25);
    assertThat(scripted.prompt(ScriptedTeam.PLAN, 25)).startsWith("Plan iteration 25:");
  }

  @Test
  void aTokenBudgetThatCannotBeEnforcedIsSaidToBeAndLiftsNothing() {
    keepChanging();
    scripted.says(ScriptedTeam.JUDGE, ScriptedTeam.NEEDS_WORK);
    options.noIterationLimit().budget(Budget.none().withTokens(1000));
    RunResult result = run();
    assertEnded(result, RunOutcome.MAX_ITERATIONS, 10);
    assertThat(result.notices())
        .contains(
            "implementer: the agent reported no token usage, so the token budget cannot be enforced");
  }

  @Test
  @Tag("heavy")
  void aLongRunsPromptsStayWithinTheStatedSizeHoweverMuchIsSaid() {
    String flood = "word ".repeat(60_000);
    scripted
        .says(
            ScriptedTeam.PLAN,
            ScriptedTeam.BOTH.replace("Write it.", flood).replace("Attack it.", flood))
        .answers("implementer", n -> project.edit(n + flood).say(flood))
        .says("challenger", flood)
        .says(ScriptedTeam.JUDGE, flood + "\n" + ScriptedTeam.COMPLETE);
    options
        .maxIterations(12)
        .gate(gate(n -> completedFuture(CheckResult.fail("failed").withOutput(flood))));
    assertEnded(run(), RunOutcome.MAX_ITERATIONS, 12);
    assertThat(scripted.agent().requests())
        .allSatisfy(
            request ->
                assertThat(request.prompt().text().length()).isLessThan(GOAL.length() + 170_000));
  }

  @Test
  void aLastTurnThatReportsItsUsageAsItFinishesStillCompletesTheRun() {
    scripted.plays(ScriptedTeam.JUDGE, Script.says(ScriptedTeam.COMPLETE).emit(SPEND));
    options.budget(Budget.none().withTokens(50));
    assertEnded(run(), RunOutcome.COMPLETED, 1);
  }

  @Test
  void anEarlierTurnThatDoesSoIsTheLast() {
    scripted.plays("implementer", Script.says("Done.").emit(SPEND));
    options.turnBudget(Budget.none().withTokens(50));
    RunResult result = run();
    assertEnded(result, RunOutcome.BUDGET_EXHAUSTED, 1);
    assertThat(result.reason()).isEqualTo("implementer: the turn reached its budget of 50 tokens");
    assertThat(result.turns())
        .extracting(MemberTurn::outcome)
        .containsExactly(TurnOutcome.COMPLETED, TurnOutcome.COMPLETED);
  }
}
