package dev.muster.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.fakes.VirtualScheduler;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunResult;
import dev.muster.orchestration.team.domain.Team;
import dev.muster.orchestration.team.domain.Teams;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterEach;

/** A base for tests that run a {@link ScriptedTeam} on a {@link MemoryProject}, in virtual time. */
abstract class VirtualRuns {
  static final Team TEAM = Teams.implementAndChallenge();
  static final String GOAL = "Make the parser accept tabs";

  final VirtualScheduler time = new VirtualScheduler();
  final MemoryProject project = new MemoryProject();
  final ScriptedTeam scripted = new ScriptedTeam();
  final RunOptions.Builder options = RunOptions.builder();
  final Muster.Builder builder =
      Muster.builder().project(project).agent(scripted.agent()).scheduler(time).executor(time);

  /** What the runs begun by {@link #start} have told a listener. */
  final List<RunEvent> events = new ArrayList<>();

  private Muster muster;

  /** Built at first use, so that a test can set up {@link #builder} before. */
  Muster muster() {
    if (muster == null) {
      muster = builder.build();
    }
    return muster;
  }

  Run start(Team team, String goal) {
    Run run = muster().start(team, goal, options.build());
    run.subscribe(time, events::add);
    return run;
  }

  RunResult run() {
    return run(TEAM);
  }

  RunResult run(Team team) {
    return finish(start(team, GOAL));
  }

  RunResult finish(Run run) {
    RunResult result = run.await();
    time.runUntilIdle();
    return result;
  }

  <E extends RunEvent> List<E> events(Class<E> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  List<RunEvent.IterationVerdict> verdicts() {
    return events(RunEvent.IterationEnded.class).stream()
        .map(RunEvent.IterationEnded::verdict)
        .toList();
  }

  /** Makes every iteration change the code anew, so that none stalls. */
  void keepChanging() {
    scripted.answers("implementer", n -> project.edit("v" + n));
  }

  static void assertEnded(RunResult result, RunOutcome outcome, int iterations) {
    assertThat(result.outcome()).as(result.reason()).isEqualTo(outcome);
    assertThat(result.iterations()).isEqualTo(iterations);
  }

  /** A gate named "tests", whose check is a function of the iteration. */
  static Gate gate(IntFunction<CompletionStage<CheckResult>> check) {
    return new Gate() {
      @Override
      public String name() {
        return "tests";
      }

      @Override
      public CompletionStage<CheckResult> check(Context context) {
        return check.apply(context.iteration());
      }
    };
  }

  @AfterEach
  void leavesNoSessionOrTimer() {
    muster().close();
    time.runUntilIdle();
    assertThat(scripted.agent().openSessions()).isZero();
    assertThat(time.pendingTimers()).isZero();
  }
}
