package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The radar's benchmarks at a small size. No time is asserted. */
class RadarBenchmarksTest {
  private final PrintWriter out = new PrintWriter(new StringWriter());

  @Test
  @EnabledOnOs(OS.LINUX)
  void radarGivesEachFigure(@TempDir Path scratch) throws Exception {
    JsonNode figures =
        new RadarBenchmark(new RadarBenchmark.Size(3, 30, 1, 0)).run(scratch.toRealPath(), out);
    assertThat(figures.fieldNames())
        .toIterable()
        .contains("idle", "idlePoll", "changed", "changedVsTold", "growth");
    assertThat(figures.path("changedVsTold").doubleValue()).isPositive();
    assertThat(figures.path("changed").doubleValue()).isPositive();
  }

  @Test
  void replayScoresAGeneratedHistoryAndTheSameFromAPath(@TempDir Path first, @TempDir Path second)
      throws Exception {
    JsonNode figures = new ReplayBenchmark(Optional.empty(), 8).run(first, out);
    assertThat(figures.path("conflictedFiles").intValue()).isPositive();
    assertThat(figures.path("radarPrecision").doubleValue()).isEqualTo(1.0);
    assertThat(figures.path("radarRecall").doubleValue()).isEqualTo(1.0);

    new PlainGit(first.resolve("merge")).run("checkout", "-q", "-f", "main");
    JsonNode again = ReplayBenchmark.full().on(first.resolve("merge")).run(second, out);
    assertThat(again).isEqualTo(figures);
  }

  @Test
  void aScoreCountsBothKindsOfMistake() {
    ReplayScore score = new ReplayScore("judge");
    ObjectNode figures = JsonNodeFactory.instance.objectNode();
    score.report(new TextTable(), figures);
    assertThat(figures.required("judgeRecall").isNull()).isTrue();
    score.add("m", Set.of("right", "missed", "missed too"), Set.of("right", "wrong"));
    score.report(new TextTable(), figures);
    assertThat(figures.path("judgePrecision").doubleValue()).isEqualTo(0.5);
    assertThat(figures.path("judgeRecall").doubleValue()).isEqualTo(0.3333);
  }

  @Test
  void replayRefusesWhatIsNoRepository(@TempDir Path folder) throws Exception {
    assertThat(BenchmarkMain.execute(out, out, "replay", folder.toString())).isEqualTo(2);
  }
}
