package dev.muster.orchestration;

import static dev.muster.orchestration.VirtualRuns.GOAL;
import static dev.muster.orchestration.VirtualRuns.TEAM;
import static dev.muster.orchestration.VirtualRuns.assertEnded;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.MusterException;
import dev.muster.core.agent.domain.ProcessId;
import dev.muster.core.agent.spi.Agent;
import dev.muster.core.agent.spi.AgentContext;
import dev.muster.core.agent.spi.AgentSession;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.journal.spi.JournalException;
import dev.muster.core.turn.domain.Budget;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.fakes.VirtualScheduler;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.run.domain.RunSummary;
import dev.muster.orchestration.team.domain.Member;
import dev.muster.orchestration.team.domain.Team;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A host is killed by never running its scheduler again. */
class ResumeTest {
  private final CrashingJournal journal = new CrashingJournal();
  private final MemoryProject project = new MemoryProject();
  private final ScriptedTeam scripted = new ScriptedTeam();
  private final RunOptions.Builder options = RunOptions.builder();
  private Agent agent = scripted.agent();
  private VirtualScheduler time;
  private Muster muster = newHost();

  private Muster newHost() {
    return host().build();
  }

  private Muster.Builder host() {
    time = new VirtualScheduler();
    return Muster.builder()
        .project(project)
        .agent(agent)
        .sharedJournal(journal.healthy())
        .scheduler(time)
        .executor(time);
  }

  private void crash() {
    journal.hostDies();
    muster = newHost();
  }

  private Run start() {
    Run run = muster.start(TEAM, GOAL, options.build());
    time.advance(Duration.ofSeconds(1));
    return run;
  }

  private RunResult resume(Run run) {
    return muster.resume(run.id(), RunOptions.defaults()).await();
  }

  private static List<String> turns(RunResult result) {
    return result.turns().stream()
        .map(turn -> turn.member() + " " + turn.outcome().label())
        .toList();
  }

  @Test
  void aFinishedWorkerIsNotPromptedAgainAndTheOneInFlightIsToldWhatHappened() {
    scripted
        .plays("implementer", project.edit("v1"))
        .plays(
            "challenger", Script.says("Half a review").hang(), Script.says(ScriptedTeam.COMPLETE));
    Run run = start();
    crash();
    RunResult result = resume(run);
    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(turns(result))
        .containsExactly(
            "orchestrator completed",
            "implementer completed",
            "challenger interrupted",
            "challenger completed",
            "orchestrator completed");
    assertThat(scripted.prompts("implementer")).hasSize(1);
    assertThat(scripted.prompt("challenger", 2))
        .startsWith(scripted.prompt("challenger", 1))
        .contains("You were interrupted", "Half a review");
    assertThat(scripted.prompt(ScriptedTeam.JUDGE, 1)).doesNotContain("interrupted");
    assertThat(time.now()).isEqualTo(new VirtualScheduler().now());
  }

  @Test
  void aTurnThatOutlivedItsHostIsWatchedAgainAndNotRepeated() {
    ScriptedAgent outliving =
        ScriptedAgent.answering(
                request ->
                    request.name().equals("orchestrator") && request.number() == 1
                        ? Script.says(ScriptedTeam.BOTH)
                        : request.name().equals("implementer")
                            ? Script.says("Half, ").pause(Duration.ofSeconds(20)).say("whole")
                            : Script.says(ScriptedTeam.COMPLETE))
            .outlivingItsHost();
    agent = outliving;
    muster = newHost();
    Run run = start();
    crash();
    RunResult result = resume(run);
    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(result.turns().get(1).text()).isEqualTo("Half, whole");
    assertThat(outliving.requests()).hasSize(4);
  }

  @Test
  void aCrashAfterAnyTaskOfTheSchedulerRepeatsNoFinishedTurn() {
    for (int tasks = 0; ; tasks += Sweeps.STRIDE) {
      ScriptedTeam each = new ScriptedTeam().plays("implementer", project.edit("v" + tasks));
      agent = each.agent();
      crash();
      Run run =
          muster.start(
              TEAM,
              GOAL,
              RunOptions.builder()
                  .gate(VirtualRuns.gate(n -> completedFuture(CheckResult.pass())))
                  .build());
      IntStream.range(0, tasks).forEach(i -> time.runNext());
      boolean hadEnded = run.state().result().isPresent();
      crash();
      RunResult result =
          muster
              .resume(
                  run.id(),
                  RunOptions.builder()
                      .gate(VirtualRuns.gate(n -> completedFuture(CheckResult.pass())))
                      .build())
              .await();
      assertEnded(result, RunOutcome.COMPLETED, 1);
      assertThat(turns(result))
          .filteredOn(turn -> !turn.endsWith("interrupted"))
          .containsExactly(
              "orchestrator completed",
              "implementer completed",
              "challenger completed",
              "orchestrator completed");
      assertThat(each.agent().requests())
          .extracting(ScriptedAgent.Request::turn)
          .doesNotHaveDuplicates();
      if (hadEnded) {
        assertThat(tasks).isGreaterThan(50);
        return;
      }
    }
  }

  @Test
  void aRunThatDiedWhileStoppingEndsAsItWasGoingToWithItsTextKept() {
    scripted.plays("implementer", project.edit("half").ignoringCancel());
    Run run = start();
    run.cancel();
    time.advance(Duration.ofSeconds(1));
    crash();
    RunResult result = resume(run);
    assertEnded(result, RunOutcome.CANCELLED, 1);
    assertThat(result.turns().get(1).text()).isEqualTo("Wrote half.");
    assertThat(result.changed()).isTrue();
    assertThat(scripted.prompts("implementer")).hasSize(1);
  }

  @Test
  void aLateListenerGetsTheEarlierHostsEventsFirst() {
    scripted.plays("implementer", Script.empty().hang(), Script.says("Done."));
    Run run = start();
    crash();
    List<RunEvent> events = new ArrayList<>();
    Run resumed = muster.resume(run.id(), RunOptions.defaults());
    resumed.subscribe(time, events::add);
    resumed.await();
    time.runUntilIdle();
    assertThat(events)
        .extracting(event -> event.getClass().getSimpleName())
        .startsWith("RunStarted")
        .containsSubsequence("PlanRead", "RunResumed")
        .endsWith("RunEnded");
  }

  @Test
  void anEndedRunGivesItsResultAndIsNotWrittenTo() {
    Run run = start();
    RunResult result = run.await();
    List<Journal.Entry> before = journal.entries(run.id());
    assertThat(resume(run)).isEqualTo(result);
    assertThat(journal.entries(run.id())).isEqualTo(before);
  }

  @Test
  void aSecondDriverIsRefusedAndTheFirstIsUntouched() {
    scripted.plays("implementer", Script.empty().pause(Duration.ofSeconds(30)).say("Done."));
    Run run = start();
    muster = newHost();
    assertThatThrownBy(() -> resume(run))
        .isInstanceOf(MusterException.class)
        .hasMessageContaining("being driven by another host");
    assertThat(muster.report(run.id(), false).state()).isEqualTo("unfinished");
    assertEnded(run.await(), RunOutcome.COMPLETED, 1);
  }

  @Test
  void badInputIsRefusedWithItsCauseAndTheRunCanStillBeResumed() {
    scripted.plays("implementer", Script.empty().hang(), Script.says("Done."));
    Gate gate = VirtualRuns.gate(n -> completedFuture(CheckResult.pass()));
    options.gate(gate);
    Run run = start();
    crash();
    List<Journal.Entry> before = journal.entries(run.id());
    Team other =
        Team.builder(TEAM.name())
            .worker(Member.of("Implementer", ""))
            .worker(Member.of("tester", ""))
            .build();
    assertThatThrownBy(() -> muster.resume(run.id(), other, options.build()))
        .hasMessage(
            "the run began with a different roster: workers [implementer, challenger] then, [Implementer, tester] now; approver [challenger] then, [] now");
    assertThatThrownBy(() -> muster.resume("nope", options.build()))
        .hasMessage("there is no run 'nope' in this journal");
    assertThatThrownBy(() -> resume(run))
        .hasMessage("the run has the gate 'tests'; give it in the options");
    assertThat(journal.entries(run.id())).isEqualTo(before);
    assertEnded(muster.resume(run.id(), TEAM, options.build()).await(), RunOutcome.COMPLETED, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "RunStarted,2,{},upgrade Muster",
    "RunStarted,1,{,is damaged",
    "RunPaused,1,{},out of place"
  })
  void anUnreadableRunIsNamedAndHidesNoOther(String type, int version, String json, String cause) {
    Run good = start();
    journal
        .store()
        .append(
            List.of(
                Journal.Append.to(
                    "run/bad", 0, List.of(new Journal.Event(type, version, time.now(), json)))))
        .join();
    assertThatThrownBy(() -> muster.resume("bad", RunOptions.defaults()))
        .isInstanceOf(JournalException.class)
        .hasMessageContaining(cause);
    assertThat(journal.entries("bad")).hasSize(1);
    assertThat(muster.runs())
        .extracting(RunSummary::run, summary -> summary.problem().isPresent())
        .containsExactly(tuple("bad", true), tuple(good.id(), false));
  }

  @Test
  void aTimeBudgetCarriesOverAndTheTimeWithNoHostIsNotCharged() {
    scripted.plays("implementer", Script.empty().forever(Duration.ofSeconds(1), Script.says(".")));
    options.budget(Budget.none().withTime(Duration.ofSeconds(100)));
    Run run = start();
    time.advance(Duration.ofSeconds(59));
    crash();
    time.jumpClock(Duration.ofDays(3));
    Instant start = time.now();
    assertEnded(resume(run), RunOutcome.BUDGET_EXHAUSTED, 1);
    assertThat(Duration.between(start, time.now())).isEqualTo(Duration.ofSeconds(40));
  }

  @Test
  void closingMusterLeavesARunThatWasToldToPauseForTheNextHost() {
    scripted.plays("implementer", Script.says("Half").hang(), Script.says("Done."));
    Run run = start();
    CompletableFuture<Boolean> paused = run.pause();
    muster.close();
    time.runUntilIdle();
    assertThat(paused).isCompletedWithValue(false);
    assertThatThrownBy(run::await).isInstanceOf(CancellationException.class);
    assertThat(scripted.agent().openSessions()).isZero();
    muster = newHost();
    RunResult result = resume(run);
    assertEnded(result, RunOutcome.COMPLETED, 1);
    assertThat(turns(result)).contains("implementer interrupted");
  }

  @Test
  void aPauseBeforeClosingDoesNotTakeBackACancel() {
    scripted.plays("implementer", Script.empty().hang());
    Run run = start();
    time.advance(Duration.ofSeconds(1));
    run.cancel();
    CompletableFuture<Boolean> paused = run.pause();
    muster.close();
    time.runUntilIdle();

    assertThat(paused).isCompletedWithValue(false);
    assertThat(run.await().outcome()).isEqualTo(RunOutcome.CANCELLED);
  }

  @Test
  void pauseOnCloseLeavesEveryRunButACancelledOne() {
    muster = host().pauseOnClose().build();
    scripted.plays(
        "implementer", Script.empty().hang(), Script.empty().hang(), Script.says("Done."));
    Run kept = start();
    Run cancelled = muster.start(TEAM.withName("other"), GOAL);
    time.advance(Duration.ofSeconds(1));
    cancelled.cancel();
    muster.close();
    time.runUntilIdle();

    assertThat(cancelled.await().outcome()).isEqualTo(RunOutcome.CANCELLED);
    assertThat(scripted.agent().openSessions()).isZero();
    muster = newHost();
    assertEnded(muster.resume(kept.id()).await(), RunOutcome.COMPLETED, 1);
  }

  @Test
  void aNewRunInPlaceFirstEndsTheAgentsOfAKilledOne() {
    List<ProcessId> ended = new ArrayList<>();
    agent =
        new Agent() {
          @Override
          public AgentSession open(AgentContext context) {
            context.processStarted(ProcessHandle.current(), context.name());
            return scripted.agent().open(context);
          }

          @Override
          public void endOrphan(ProcessId process) {
            ended.add(process);
          }
        };
    muster = newHost();
    scripted.plays("implementer", Script.empty().hang());
    options.inPlace(true);
    start();
    crash();
    muster.start(TEAM, "Another goal", options.build());
    assertThat(ended).extracting(ProcessId::marker).containsExactly("orchestrator", "implementer");
  }
}
