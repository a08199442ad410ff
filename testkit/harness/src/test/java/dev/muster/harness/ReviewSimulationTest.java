package dev.muster.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ReviewSimulationTest {
  private final Simulator simulator = Simulator.inMemory();

  @Test
  void thePanelKeepsEveryInvariant() {
    simulator.check(
        Scenario.REVIEW, 0, Integer.getInteger("muster.reviewSeeds", Sweep.seeds(20, 200)));
  }

  @Test
  @Tag(Sweep.TAG)
  void schedulesBetweenThemReachEveryWayToEnd() {
    String transcripts =
        LongStream.range(0, 150)
            .mapToObj(seed -> simulator.run(Scenario.REVIEW, seed).transcript())
            .collect(Collectors.joining());

    assertThat(
            Stream.of(
                "approve:",
                "changes_requested:",
                "no reviewer was ok",
                "went unreviewed",
                "was cancelled",
                "its deadline",
                "its time limit",
                " skipped:",
                " failed:",
                "wrote up what it had",
                "started a tool again",
                "gave no write-up",
                "asked to restate",
                "did not read the diffs"))
        .filteredOn(ending -> !transcripts.contains(ending))
        .isEmpty();
  }
}
