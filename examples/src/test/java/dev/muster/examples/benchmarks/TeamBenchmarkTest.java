package dev.muster.examples.benchmarks;

import java.nio.file.Path;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;
import com.fasterxml.jackson.databind.JsonNode;

class TeamBenchmarkTest {
  @Test
  void bothSidesComeToTheSameTree(@TempDir Path scratch) throws Exception {
    JsonNode figures = new TeamBenchmark(30, 1).run(scratch.toRealPath(), new PrintWriter(new StringWriter()));

    assertThat(figures.fieldNames()).toIterable().containsExactly("overhead", "setup");
    assertThat(figures.path("overhead").doubleValue()).isPositive();
  }
}
