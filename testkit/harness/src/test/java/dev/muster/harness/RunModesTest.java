package dev.muster.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RunModesTest {
  @Test
  void aFewTeamsKeepEveryInvariant() {
    Simulator.inMemory().check(Scenario.TEAM, 0, 25);
  }

  @Test
  @Tag(Sweep.TAG)
  void everyModeHoldsAmongFaultsAndTheSchedulesReachWhatTeamsDo() {
    Simulator simulator = Simulator.inMemory();
    Set<String> seen = new TreeSet<>();
    for (long seed = 0; seed < 200; seed++) {
      Trial trial = simulator.run(Scenario.TEAM, seed);
      assertThat(trial.violation()).as(trial::transcript).isEmpty();
      Pattern.compile(
              "Merge\\w+|WorkMerged|CaughtUp|Surveyed|UsageWaitEnded|RunRewound|MessageSent|MemberStopped|UserAnswered|PlanKept|MEND|VERDICT|NEEDS_CHECK_EDITS|FAILED_ON_CLEAN_CHECKOUT|workers finished|summed up|judged the goal met")
          .matcher(trial.transcript())
          .results()
          .forEach(found -> seen.add(found.group()));
    }
    assertThat(seen)
        .contains(
            "MergeRefused",
            "WorkMerged",
            "CaughtUp",
            "Surveyed",
            "UsageWaitEnded",
            "RunRewound",
            "MessageSent",
            "MemberStopped",
            "UserAnswered",
            "PlanKept",
            "MEND",
            "VERDICT",
            "NEEDS_CHECK_EDITS",
            "FAILED_ON_CLEAN_CHECKOUT",
            "workers finished",
            "summed up",
            "judged the goal met");
  }
}
