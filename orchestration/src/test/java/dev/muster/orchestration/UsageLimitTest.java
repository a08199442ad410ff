package dev.muster.orchestration;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.muster.core.agent.domain.AgentEvent;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.FailureCause;
import dev.muster.fakes.Script;
import dev.muster.orchestration.run.domain.RunEvent.UsageWaitStarted;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageLimitTest extends VirtualRuns {
  private final Journal journal = Journal.inMemory();
  private final Instant reset = time.now().plus(ofHours(3));

  static AgentEvent limit(Optional<Instant> resetsAt) {
    return new AgentEvent.Failed("no allowance is left", new FailureCause.UsageLimit(resetsAt));
  }

  private static Script limitedUntil(Instant at) {
    return Script.empty().emit(limit(Optional.of(at)));
  }

  @BeforeEach
  void script() {
    builder.sharedJournal(journal).pauseOnClose();
    scripted.plays(
        "implementer", project.edit("half").emit(limit(Optional.of(reset))), project.edit("v1"));
  }

  private Run waiting() {
    Run run = start(TEAM, GOAL);
    time.advance(ofMinutes(1));
    assertThat(run.state().usageWait().map(UsageWaitStarted::until)).contains(reset);
    return run;
  }

  private List<Duration> waits() {
    return events(UsageWaitStarted.class).stream()
        .map(wait -> Duration.between(wait.since(), wait.until()))
        .toList();
  }

  @Test
  void theWorkIsSavedAndTheTurnGivenAgainAtTheResetForNoIterationAndNoTime() {
    options.maxIterations(1).budget(Budget.none().withTime(ofMinutes(1)));
    Run run = waiting();
    assertThat(project.saves()).endsWith("half");
    time.advance(Duration.between(time.now(), reset).minusSeconds(1));
    assertThat(scripted.prompts("implementer")).hasSize(1);

    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(time.now()).isBetween(reset, reset.plusSeconds(5));
    assertThat(scripted.prompt("implementer", 2))
        .contains("Write it.", "ran out of usage", "are kept");
    assertThat(scripted.prompt(ScriptedTeam.JUDGE, 1)).doesNotContain("allowance");
    assertThat(run.state().usageWait()).isEmpty();
  }

  @Test
  void theTimeBudgetCountsAgainAfterTheWait() {
    options.budget(Budget.none().withTime(ofMinutes(1)));
    scripted.plays(
        "implementer", limitedUntil(reset), Script.empty().pause(ofMinutes(2)).say("Late."));

    assertEnded(run(), RunOutcome.BUDGET_EXHAUSTED, 1);
    assertThat(time.now()).isAfter(reset);
  }

  @ParameterizedTest
  @CsvSource({
    "REFLECT,plan",
    "REFLECT,judge",
    "ORCHESTRATOR,plan",
    "ORCHESTRATOR,sum",
    "BROADCAST,challenger",
    "SEQUENTIAL,challenger"
  })
  void anyTurnOfAnyModeIsWaitedFor(Team.Mode mode, String role) {
    scripted.says("implementer", "Written.").says(ScriptedTeam.SUM, "Done.");
    scripted.plays(
        role,
        limitedUntil(reset),
        Script.says(role.equals("plan") ? ScriptedTeam.BOTH : ScriptedTeam.COMPLETE));

    assertEnded(
        run(ScriptedTeam.team(mode, "implementer", "challenger").build()), RunOutcome.COMPLETED, 1);
    assertThat(waits()).hasSize(1);
    assertThat(scripted.prompts(role)).hasSize(2);
  }

  @Test
  void aMessageSentInTheWaitGoesWithTheTurn() {
    Run run = waiting();
    time.await(run.send("implementer", "Mind the gap"));

    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompt("implementer", 2)).contains("Mind the gap");
  }

  @Test
  void sleepingThroughTheResetEndsTheWait() {
    Run run = waiting();
    time.suspend(ofHours(4));
    time.advance(ofSeconds(15));

    assertThat(run.state().result().map(RunResult::outcome)).contains(RunOutcome.COMPLETED);
  }

  @Test
  void aClockThatIsSetBackDoesNotLengthenIt() {
    Run run = waiting();
    time.jumpClock(Duration.ofDays(-30));
    time.advance(ofHours(3));

    assertThat(run.state().result().map(RunResult::outcome)).contains(RunOutcome.COMPLETED);
  }

  @Test
  void itCanBeCancelled() {
    Run run = waiting();
    run.cancel();

    assertEnded(finish(run), RunOutcome.CANCELLED, 1);
    assertThat(time.now()).isBefore(reset);
    assertThat(run.state().usageWait()).isEmpty();
  }

  @Test
  void aPauseNeitherShortensItNorEndsWithIt() {
    Run run = waiting();
    assertThat(time.await(run.pause())).isTrue();
    run.resume();
    time.advance(ofHours(1));
    assertThat(time.await(run.pause())).isTrue();
    time.advance(ofHours(9));
    assertThat(scripted.prompts("implementer")).hasSize(1);
    run.resume();

    assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    assertThat(waits()).hasSize(1);
  }

  @Test
  void aRewindEndsIt() {
    Run run = waiting();
    time.await(run.rewind(1, ""));
    time.advance(ofMinutes(1));

    assertThat(run.state().usageWait()).isEmpty();
    assertThat(run.state().result()).isPresent();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNewHostWaitsUntilTheSameMomentUnlessItIsToldNotTo(boolean waits) {
    String id = waiting().id();
    muster().close();
    time.advance(ofHours(1));

    try (Muster next = builder.build()) {
      Run run = next.resume(id, (waits ? options : options.noUsageWait()).build());
      assertEnded(finish(run), RunOutcome.COMPLETED, 1);
    }
    assertThat(time.now())
        .isBetween(
            waits ? reset : Instant.MIN, waits ? reset.plusSeconds(5) : reset.minus(ofHours(1)));
  }

  @ParameterizedTest
  @CsvSource({"PT0S,told not to wait", "PT2H,waits for at most 2h"})
  void aRunThatCannotWaitSaysUntilWhenAndIsResumed(Duration bound, String why) {
    scripted.plays("implementer", limitedUntil(reset), limitedUntil(reset), project.edit("v1"));
    options.maxUsageWait(bound);
    RunResult left = run();
    assertEnded(left, RunOutcome.USAGE_LIMITED, 1);
    assertThat(left.reason())
        .contains("implementer", "until " + reset, "no allowance is left", why);
    assertEnded(finish(muster().resume(left.run())), RunOutcome.USAGE_LIMITED, 1);
    time.advance(ofHours(3));

    RunResult done = finish(muster().resume(left.run()));

    assertEnded(done, RunOutcome.COMPLETED, 1);
    assertThat(scripted.prompts(ScriptedTeam.PLAN)).hasSize(1);
    assertThat(time.await(muster().log(left.run()).orElseThrow().sessions()).get("implementer"))
        .hasSize(1);
    assertThat(finish(muster().resume(left.run()))).isEqualTo(done);
  }

  @Test
  void withNoResetTimeItTriesLessAndLessOftenUpToTheBound() {
    scripted.plays("implementer", Script.empty().emit(limit(Optional.empty())));
    options.maxUsageWait(ofMinutes(50));

    assertEnded(run(), RunOutcome.USAGE_LIMITED, 1);
    assertThat(waits())
        .extracting(Duration::toMinutes)
        .containsExactly(1L, 2L, 4L, 8L, 15L, 15L, 5L);
  }

  @ParameterizedTest
  @CsvSource({"-PT1M,10", "PT1S,10", "PT5H,4"})
  void aLimitThatKeepsComingBackIsBounded(Duration ahead, int waits) {
    scripted.answers("implementer", n -> limitedUntil(time.now().plus(ahead)));

    assertEnded(run(), RunOutcome.USAGE_LIMITED, 1);
    assertThat(waits()).hasSize(waits).allMatch(wait -> wait.toSeconds() > 0);
  }

  @Test
  void theBoundBeginsAnewOnceTheRunGetsFurther() {
    options.maxUsageWait(ofHours(4));
    scripted.plays(
        "challenger", limitedUntil(reset.plus(ofHours(3))), Script.says(ScriptedTeam.COMPLETE));

    assertEnded(run(), RunOutcome.COMPLETED, 1);
    assertThat(waits()).hasSize(2);
  }

  @Test
  void aNegativeBoundIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> options.maxUsageWait(ofSeconds(-1)))
        .withMessageContaining("usage limit");
  }
}
