package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointBenchmarkIT {
  @Test
  void aSmallSliceChecksItsAnswersAndGivesEachFigure(@TempDir Path scratch) throws Exception {
    assertThat(
            new CheckpointBenchmark(100, 1, 1)
                .run(scratch, new PrintWriter(new StringWriter()))
                .fieldNames())
        .toIterable()
        .containsExactly(
            "warmVsTold",
            "warm",
            "scanVsBest",
            "first",
            "restore",
            "restoreVsPaths",
            "disk",
            "growth",
            "heapMb");
  }
}
