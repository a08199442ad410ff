package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small slices, which show that the benchmarks run and check their answers. No time is judged. */
class BenchmarksTest {
  private final StringWriter printed = new StringWriter();
  private final PrintWriter out = new PrintWriter(printed);

  @Test
  void sessionsGivesEachFigure(@TempDir Path scratch) throws Exception {
    JsonNode figures =
        new SessionsBenchmark(new SessionsBenchmark.Size(20, 3, 2, 13, 1)).run(scratch, out);

    assertThat(figures.fieldNames())
        .toIterable()
        .containsExactly(
            "sessions",
            "threads",
            "heapKbPerSession",
            "durableTurnsVsSqlite",
            "durableTurnsVsIndexed",
            "reopenGrowth");
    assertThat(figures.path("durableTurnsVsSqlite").doubleValue()).isPositive();
    assertThat(printed.toString()).contains("plain JDBC");
  }

  @Test
  void aMissingOrUnwantedPathIsBadUsage() throws Exception {
    assertThat(BenchmarkMain.execute(out, out, "dedupe", "none.jsonl")).isEqualTo(2);
    assertThat(BenchmarkMain.execute(out, out, "kills", ".")).isEqualTo(2);
    assertThat(printed.toString()).contains("none.jsonl cannot be read", "takes no path");
  }

  @Test
  void anUnknownNameListsTheKnownOnes() throws Exception {
    assertThat(BenchmarkMain.execute(out, out, "speed")).isEqualTo(2);
    assertThat(printed.toString()).contains("kills", "sessions");
  }
}
