package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.harness.Scenario;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationBenchmarkTest {
  @Test
  void aSliceCountsItsSchedulesStepsAndFaults(@TempDir Path scratch) {
    StringWriter printed = new StringWriter();

    JsonNode figures =
        new SimulationBenchmark(scenario -> 3).run(scratch, new PrintWriter(printed));

    assertThat(figures.path("schedules").asInt()).isEqualTo(3 * Scenario.values().length);
    assertThat(figures.path("violations").asInt(-1)).isZero();
    assertThat(figures.path("steps").asInt()).isGreaterThanOrEqualTo(500);
    assertThat(figures.path("faults").asInt()).isGreaterThanOrEqualTo(10);
    assertThat(printed.toString()).contains("SESSION", "RUN");
  }

  @Test
  void aThirdOfTheStepsOfTheFullMixAreRunsAndTeams(@TempDir Path scratch) {
    ToIntFunction<Scenario> full = SimulationBenchmark.full().seeds();

    JsonNode figures =
        new SimulationBenchmark(scenario -> full.applyAsInt(scenario) / 1000)
            .run(scratch, new PrintWriter(new StringWriter()));

    assertThat(Stream.of(Scenario.values()).mapToInt(full).sum()).isGreaterThanOrEqualTo(100_000);
    assertThat(figures.path("runShare").doubleValue()).isBetween(1 / 3.0, 0.5);
  }
}
