package dev.muster.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RadarSimulationTest {
  @Test
  void eachCollisionIsOneEventAndOneNudgeAcrossCrashes() {
    Simulator.inMemory().check(Scenario.RADAR, 0, Sweep.seeds(30, 200));
  }

  @Test
  void aNudgeTurnThatCompletedWithoutAWordBeforeACrashIsNotRepeated() {
    Simulator.inMemory().check(Scenario.RADAR, 1126, 1);
  }

  @Test
  @Tag(Sweep.TAG)
  void theSchedulesReachWhatTheyAreFor() {
    String all =
        IntStream.range(0, 60)
            .mapToObj(seed -> Simulator.inMemory().run(Scenario.RADAR, seed).transcript())
            .collect(joining());
    assertThat(all)
        .contains(
            "CollisionFound",
            "CollisionChanged",
            "CollisionResolved",
            "NudgeDelivered",
            "NudgeWithdrawn",
            "prompt  nudge-",
            "NoticePosted",
            "the host crashes",
            "the host cannot deliver a nudge",
            "an append lands and is reported as failed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CollisionFound", "NudgeRaised"})
  void aSecondEventOrNudgeIsAViolation(String type) {
    TrialLog log = new TrialLog(new SimulatedTime());
    RadarCheck check = new RadarCheck(log, new RadarWorktrees());
    String json =
        "{\"id\":\"id1\",\"session\":\"ann\",\"sessionA\":\"ann\",\"sessionB\":\"bob\",\"path\":\"clash1.txt\"}";
    check.stored(new StoredEvent("radar/simulated", "CollisionFound", json, 0));
    check.stored(new StoredEvent("radar/simulated", "NudgeRaised", json, 0));
    assertThat(log.violation()).isEmpty();
    check.stored(new StoredEvent("radar/simulated", type, json, 0));
    assertThat(log.violation()).map(Violation::invariant).contains(Invariant.RADAR_RULES);
  }
}
