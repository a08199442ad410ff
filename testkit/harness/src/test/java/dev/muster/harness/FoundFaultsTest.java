package dev.muster.harness;

import static dev.muster.harness.Action.SETTLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.harness.Action.Kind;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Shrunk schedules with which the simulator once found a fault in the engine. */
class FoundFaultsTest {
  @Test
  void closingAfterAJournalFailureWaitsForTheHookThatIsRunning() {
    Schedule schedule =
        new Schedule(
            Scenario.SESSION,
            627,
            List.of(
                new Action(Kind.WAIT, 459, SETTLE),
                new Action(Kind.BEGIN, 213, SETTLE),
                new Action(Kind.BEGIN, 19, SETTLE),
                new Action(Kind.WAIT, 452, SETTLE),
                new Action(Kind.WAIT, 57, SETTLE),
                new Action(Kind.CRASH, 620, SETTLE),
                new Action(Kind.BEGIN, 142, SETTLE),
                new Action(Kind.BEGIN, 421, SETTLE),
                new Action(Kind.GIVE_UP, 531, 3),
                new Action(Kind.SPOIL_APPEND, 246, SETTLE),
                new Action(Kind.RESTART, 332, SETTLE)));
    Trial trial = Simulator.inMemory().replay(schedule);
    assertThat(trial.violation()).as(trial::transcript).isEmpty();
    assertThat(trial.faults()).contains("an append lands and is reported as failed");
  }

  @Test
  void aSessionsLeaseThatComesAfterItsTimeLimitIsGivenBack() {
    Schedule schedule =
        new Schedule(
            Scenario.RUN,
            15319,
            List.of(
                new Action(Kind.BEGIN, 267, SETTLE),
                new Action(Kind.FINISH, 468, 8),
                new Action(Kind.SPOIL_APPEND, 157, SETTLE),
                new Action(Kind.SPOIL_APPEND, 237, SETTLE),
                new Action(Kind.RESTART, 496, SETTLE)));
    Trial trial = Simulator.inMemory().replay(schedule);
    assertThat(trial.violation()).as(trial::transcript).isEmpty();
    assertThat(trial.faults()).contains("an append lands after its time limit");
  }

  @Test
  void aRunDoesNotGoOnFromATurnWhoseEndWasNotStored() {
    Schedule schedule =
        new Schedule(
            Scenario.RUN,
            1793,
            List.of(
                new Action(Kind.BEGIN, 96, SETTLE),
                new Action(Kind.WAIT, 658, SETTLE),
                new Action(Kind.FINISH, 92, SETTLE),
                new Action(Kind.FINISH, 86, SETTLE),
                new Action(Kind.WAIT, 382, SETTLE),
                new Action(Kind.FINISH, 290, SETTLE),
                new Action(Kind.SPOIL_APPEND, 126, SETTLE),
                new Action(Kind.FINISH, 65, 6),
                new Action(Kind.SPOIL_APPEND, 482, SETTLE)));
    Trial trial = Simulator.inMemory().replay(schedule);
    assertThat(trial.violation()).as(trial::transcript).isEmpty();
    assertThat(trial.transcript())
        .containsSubsequence(
            "an append fails",
            "failed: the journal could not be written",
            "RunResumed",
            "RunEnded");
  }
}
