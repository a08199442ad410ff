package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationBenchmarkTest {
  @Test
  void aSliceCountsItsSchedulesStepsAndFaults(@TempDir Path scratch) {
    StringWriter printed = new StringWriter();

    JsonNode figures = new SimulationBenchmark(8, 2).run(scratch, new PrintWriter(printed));

    assertThat(figures.path("schedules").asInt()).isEqualTo(10);
    assertThat(figures.path("violations").asInt(-1)).isZero();
    assertThat(figures.path("steps").asInt()).isGreaterThanOrEqualTo(500);
    assertThat(figures.path("faults").asInt()).isGreaterThanOrEqualTo(10);
    assertThat(printed.toString()).contains("SESSION", "RUN");
  }
}
