package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TeamBenchmarkTest {
  @Test
  void bothSidesComeToTheSameTree(@TempDir Path scratch) throws Exception {
    JsonNode figures =
        new TeamBenchmark(30, 1).run(scratch.toRealPath(), new PrintWriter(new StringWriter()));

    assertThat(figures.fieldNames())
        .toIterable()
        .containsExactly("whole", "firstPrompt", "setup", "overhead");
    assertThat(figures.path("overhead").doubleValue()).isPositive();
  }
}
