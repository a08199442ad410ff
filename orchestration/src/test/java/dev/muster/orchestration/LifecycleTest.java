package dev.muster.orchestration;

import static dev.muster.orchestration.ScriptedTeam.BOTH;
import static dev.muster.orchestration.ScriptedTeam.COMPLETE;
import static dev.muster.orchestration.ScriptedTeam.JUDGE;
import static dev.muster.orchestration.ScriptedTeam.PLAN;
import static dev.muster.orchestration.run.domain.RunOutcome.CANCELLED;
import static dev.muster.orchestration.run.domain.RunOutcome.COMPLETED;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.fakes.Script;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.run.domain.MemberTurn;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunState;
import dev.muster.orchestration.run.domain.RunSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest extends VirtualRuns {
  @ParameterizedTest
  @ValueSource(strings = {PLAN, "implementer", "challenger", JUDGE})
  void aCancelKeepsTheTurnsTextAndWorkAndTheTeamCanStartAgain(String role) {
    scripted.plays(role, project.edit("half").hang());
    Run run = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(5));
    run.cancel();
    run.cancel();
    RunResult result = finish(run);
    assertEnded(result, CANCELLED, 1);
    assertThat(result.turns())
        .last()
        .extracting(MemberTurn::outcome, MemberTurn::text)
        .containsExactly(TurnOutcome.ABORTED, "Wrote half.");
    assertThat(project.saves()).endsWith("half");
    assertThat(scripted.agent().openSessions()).isZero();

    scripted.says(role, role.equals(PLAN) ? BOTH : COMPLETE);
    assertEnded(run(), COMPLETED, 1);
  }

  @Test
  @Tag("heavy")
  void aCancelAfterAnyOfTheSchedulersTasksEndsTheRunOnce() {
    options.gate(gate(n -> completedFuture(CheckResult.pass())));
    RunOutcome outcome = CANCELLED;
    int tasks = 0;
    for (; outcome == CANCELLED; tasks += Sweeps.STRIDE) {
      events.clear();
      Run run = start(TEAM, GOAL);
      for (int i = 0; i < tasks; i++) {
        time.runNext();
      }
      run.cancel();
      outcome = finish(run).outcome();
      assertThat(events(RunEvent.RunEnded.class)).hasSize(1);
      assertThat(events).last().isInstanceOf(RunEvent.RunEnded.class);
      assertThat(events(RunEvent.MemberTurnEnded.class))
          .hasSameSizeAs(events(RunEvent.MemberTurnRequested.class));
      assertThat(scripted.agent().openSessions()).isZero();
    }
    assertThat(outcome).isEqualTo(COMPLETED);
    assertThat(tasks).isGreaterThan(20);
  }

  @Test
  void anAgentThatIgnoresTheCancelDoesNotHoldTheRun() {
    scripted.plays("implementer", Script.says("Busy.").ignoringCancel());
    Run run = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(5));
    run.cancel();
    assertEnded(finish(run), CANCELLED, 1);
  }

  @Test
  void aSecondRunOfARunningTeamStartsAndGetsItsMessages() {
    scripted.plays("implementer", Script.says("Slowly.").pause(Duration.ofMinutes(1)));
    Run first = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(5));

    Run second = start(TEAM, "Another");

    assertThat(muster().send(TEAM, "Mind the docs")).isSameAs(second);
    assertThatIllegalStateException()
        .isThrownBy(() -> muster().resume(first.id()))
        .withMessageContaining("already running");
    assertThat(muster().running(first.id())).contains(first);
    assertEnded(finish(first), COMPLETED, 1);
    assertEnded(finish(second), COMPLETED, 1);
  }

  @Test
  void runsAreListedNewestFirstWithNoOutcomeUntilTheyEnd() {
    assertThat(muster().runs()).isEmpty();
    RunResult first = run();
    scripted.plays(PLAN, Script.empty().hang());
    Run second = start(TEAM, "Another");
    assertThat(muster().runs())
        .extracting(
            RunSummary::run,
            RunSummary::outcome,
            summary -> summary.started().orElseThrow().spec().goal())
        .containsExactly(
            tuple(second.id(), Optional.empty(), "Another"),
            tuple(first.run(), Optional.of(COMPLETED), GOAL));
  }

  @Test
  void aPageOfRunsIsThatPartOfTheWholeList() {
    Journal journal = Journal.inMemory();
    builder.journal(journal);
    Journal.Event unknown = new Journal.Event("Unknown", 1, Instant.EPOCH, "{}");
    for (int i = 0; i < Journal.MAX_PAGE + 5; i++) {
      journal.append(List.of(Journal.Append.to("run/r" + i, 0, List.of(unknown)))).join();
    }
    List<RunSummary> all = muster().runs();

    assertThat(all).hasSize(Journal.MAX_PAGE + 5);
    assertThat(muster().runs(0, 2)).extracting(RunSummary::run).containsExactly("r1004", "r1003");
    assertThat(muster().runs(998, 4)).isEqualTo(all.subList(998, 1002));
    assertThat(muster().runs(1003, 10)).isEqualTo(all.subList(1003, 1005));
    assertThat(muster().runs(2000, 1)).isEmpty();
    assertThatThrownBy(() -> muster().runs(-1, 1)).hasMessageContaining("runs to skip");
  }

  @Test
  void anUnreadableRunDoesNotHideTheOthers() {
    Journal journal = Journal.inMemory();
    builder.journal(journal);
    run();
    journal
        .append(
            List.of(
                Journal.Append.to(
                    "run/new", 0, List.of(new Journal.Event("RunStarted", 99, time.now(), "{}")))))
        .join();
    List<RunSummary> runs = muster().runs();
    assertThat(runs.get(0).problem().orElseThrow()).contains("upgrade Muster");
    assertThat(runs.get(1).outcome()).contains(COMPLETED);
  }

  @Test
  void closingCancelsAndThenRefuses() {
    scripted.plays(PLAN, Script.empty().hang());
    Run run = start(TEAM, GOAL);
    time.advance(Duration.ofSeconds(5));
    muster().close();
    assertEnded(run.await(), CANCELLED, 1);
    assertThatIllegalStateException()
        .isThrownBy(() -> start(TEAM, GOAL))
        .withMessage("this Muster is closed");
  }

  @Test
  void aLateListenerGetsEveryStoredEventAndAThrowingOneKeepsListening() {
    Run run = start(TEAM, GOAL);
    List<RunEvent> thrown = new ArrayList<>();
    run.subscribe(
        time,
        event -> {
          thrown.add(event);
          throw new IllegalStateException("a bug in the host");
        });
    assertEnded(finish(run), COMPLETED, 1);
    List<RunEvent> late = new ArrayList<>();
    run.subscribe(time, late::add);
    time.runUntilIdle();

    assertThat(thrown).isEqualTo(events).hasAtLeastOneElementOfType(RunEvent.MemberActivity.class);
    assertThat(late)
        .isEqualTo(
            events.stream().filter(event -> !(event instanceof RunEvent.MemberActivity)).toList());
    RunState folded = RunState.initial();
    for (RunEvent event : events) {
      folded = folded.apply(event);
    }
    assertThat(folded).isEqualTo(run.state());
  }
}
