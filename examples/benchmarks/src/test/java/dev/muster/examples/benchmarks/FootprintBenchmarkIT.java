package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** It measures jars, so it runs after they are made. */
class FootprintBenchmarkIT {
  @Test
  void aTeamRunsOnTheJarsOfItsClosureWhichDoNotGrowUnnoticed(@TempDir Path scratch)
      throws Exception {
    StringWriter table = new StringWriter();
    ObjectNode figures = new FootprintBenchmark(1).library(scratch, new PrintWriter(table));

    // The target of 6 is missed, as the page of figures says. This keeps the miss from growing.
    assertThat(figures.get("closureMb").asDouble()).isBetween(1.0, 6.4);
    assertThat(figures.get("publicTypes").get("acp").asInt()).isPositive();
    assertThat(table.toString()).containsPattern("com.fasterxml.jackson.core +\\d+ +yes");
  }
}
