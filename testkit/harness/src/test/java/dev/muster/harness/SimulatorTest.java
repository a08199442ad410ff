package dev.muster.harness;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.core.journal.spi.ForwardingJournal;
import dev.muster.core.journal.spi.Journal;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.orchestration.run.domain.RunOutcome;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SimulatorTest {
  private final Simulator simulator = Simulator.inMemory();

  @Test
  void aFewSessionsAndRunsKeepEveryInvariant() {
    simulator.check(Scenario.SESSION, 0, 100);
    simulator.check(Scenario.RUN, 0, 25);
  }

  @Test
  @Tag(Sweep.TAG)
  void theEngineKeepsEveryInvariant() {
    Simulator simulator = Simulator.inMemory();
    simulator.check(Scenario.SESSION, 0, 400);
    simulator.check(Scenario.RUN, 0, 100);
  }

  @ParameterizedTest
  @EnumSource
  void aSeedAndItsScheduleAlwaysGiveTheSameTranscript(Scenario scenario) {
    Set<String> transcripts = new HashSet<>();
    int seeds = Sweep.seeds(2, 10);
    for (long seed = 0; seed < seeds; seed++) {
      Trial trial = simulator.run(scenario, seed);
      assertThat(simulator.run(scenario, seed).transcript()).isEqualTo(trial.transcript());
      assertThat(simulator.replay(trial.schedule()).transcript()).isEqualTo(trial.transcript());
      transcripts.add(trial.transcript());
    }
    assertThat(transcripts).hasSize(seeds);
  }

  @Test
  @Tag(Sweep.TAG)
  void schedulesAreLongAndBetweenThemReachEveryActionFaultAndOutcome() {
    List<Trial> trials = new ArrayList<>();
    for (long seed = 0; seed < 100; seed++) {
      trials.add(simulator.run(Scenario.SESSION, seed));
      trials.add(simulator.run(Scenario.RUN, seed));
    }
    assertThat(trials).allMatch(trial -> trial.steps() >= 60 && !trial.faults().isEmpty());
    assertThat(
            trials.stream()
                .flatMap(trial -> trial.schedule().actions().stream())
                .map(Action::kind)
                .distinct())
        .containsExactlyInAnyOrder(Action.Kind.values());
    assertThat(trials.stream().flatMap(trial -> trial.faults().stream()).distinct())
        .containsAll(SimulatedDisk.FAULTS.stream().map(SimulatedDisk.Fault::name).toList())
        .contains("the agent ignores cancel", "an event arrives late", "the host crashes");
    List<String> lines = trials.stream().flatMap(trial -> trial.transcript().lines()).toList();
    assertThat(
            List.of(
                "QueueHeld",
                "QueueReleased",
                "PromptChanged",
                "PromptMoved",
                "was withdrawn",
                "put away"))
        .allMatch(step -> lines.stream().anyMatch(line -> line.contains(step)));
    for (TurnOutcome outcome : TurnOutcome.values()) {
      assertThat(ends(lines, "TurnEnded", outcome)).as(outcome.label()).isPositive();
    }
    // A stalled run needs the same judgement three times, which few schedules this short give.
    for (RunOutcome outcome : EnumSet.complementOf(EnumSet.of(RunOutcome.STALLED))) {
      assertThat(ends(lines, "RunEnded", outcome)).as(outcome.label()).isPositive();
    }
  }

  @Test
  void aHostsJournalThatForgetsEventsIsFoundOut() {
    Simulator forgetful = Simulator.over(SimulatorTest::journalThatNeverGivesTextBack);

    assertThatThrownBy(() -> forgetful.check(Scenario.SESSION, 0, 20))
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("SESSION seed ")
        .hasMessageContaining("ACKNOWLEDGED_KEPT");
  }

  @Test
  void aTurnThatAFailedCloseLeftIsHeldToTheTierOfARestart() {
    List<Action> actions =
        List.of(
            new Action(Action.Kind.CRASH, 35, Action.SETTLE),
            new Action(Action.Kind.SPOIL_APPEND, 656, Action.SETTLE),
            new Action(Action.Kind.BEGIN, 301, Action.SETTLE),
            new Action(Action.Kind.MISBEHAVE, 566, Action.SETTLE),
            new Action(Action.Kind.CLOSE, 337, Action.SETTLE),
            new Action(Action.Kind.WAIT, 404, Action.SETTLE));

    Trial trial = simulator.replay(new Schedule(Scenario.SESSION, 11004, actions));

    assertThat(trial.violation()).as(trial::transcript).isEmpty();
    assertThat(trial.transcript()).contains("silent for 10s after a restart");
  }

  @Test
  void aUsageWaitHasTheTimeByWhichTheClockWasSetBack() {
    List<Action> actions =
        List.of(
            new Action(Action.Kind.BEGIN, 684, Action.SETTLE),
            new Action(Action.Kind.FINISH, 601, Action.SETTLE),
            new Action(Action.Kind.JUMP_CLOCK, 67, Action.SETTLE),
            new Action(Action.Kind.PAUSE, 48, Action.SETTLE));

    Trial trial = simulator.replay(new Schedule(Scenario.RUN, 101738, actions));

    assertThat(trial.violation()).as(trial::transcript).isEmpty();
    assertThat(trial.transcript())
        .containsSubsequence("the clock jumps", "UsageWaitEnded", "RunEnded");
  }

  @Test
  void anEarlierRunsEndDoesNotMakeTheNextOneIdle() {
    simulator.check(Scenario.RUN, 102543, 1);
  }

  @Test
  void aSoundTrialCannotBeShrunk() {
    Trial sound = simulator.replay(new Schedule(Scenario.SESSION, 0, List.of()));

    assertThatIllegalArgumentException().isThrownBy(() -> simulator.shrink(sound));
  }

  private static long ends(List<String> lines, String event, Enum<?> outcome) {
    String field = "\"outcome\":\"" + outcome + '"';
    return lines.stream().filter(line -> line.contains(event) && line.contains(field)).count();
  }

  private static Journal journalThatNeverGivesTextBack() {
    return new ForwardingJournal(Journal.inMemory()) {
      @Override
      public CompletableFuture<List<Entry>> readBackwards(String stream, long before, int limit) {
        return completedFuture(List.of());
      }
    };
  }
}
