package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.harness.Scenario;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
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
}
