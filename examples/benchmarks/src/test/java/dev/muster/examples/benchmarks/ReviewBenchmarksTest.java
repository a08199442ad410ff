package dev.muster.examples.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.examples.benchmarks.DedupeBenchmark.Setting;
import dev.muster.examples.benchmarks.DedupeData.Item;
import dev.muster.examples.benchmarks.DedupeData.Pairs;
import dev.muster.examples.benchmarks.DedupeData.Panel;
import dev.muster.review.finding.domain.Similarity;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small slices, which show that the benchmarks run and score as they say. No time is judged. */
class ReviewBenchmarksTest {
  private final PrintWriter out = new PrintWriter(new StringWriter());

  @Test
  void reviewGivesEachFigure(@TempDir Path scratch) throws Exception {
    JsonNode figures = new ReviewBenchmark(10, 100, 1).run(scratch, out);

    assertThat(figures.path("growth").doubleValue()).isPositive();
    assertThat(figures.path("liveHeapMb").doubleValue()).isBetween(1.0, 256.0);
  }

  @Test
  void dedupeScoresAFileOfLabelledFindings(@TempDir Path scratch) throws Exception {
    String line =
        """
        {"project": "NAME", "findings": [{"reviewer": "a", "text": "the cursor leaks", "cluster": "g0"}, \
        {"reviewer": "b", "text": "cursor leaks on error", "cluster": "g0"}, {"reviewer": "c", "text": "never closed", "cluster": "g0"}]}
        """;
    Path file =
        Files.writeString(
            scratch.resolve("made-up.jsonl"),
            line.replace("NAME", "x") + line.replace("NAME", "y"));

    JsonNode figures = DedupeBenchmark.full().on(file).run(scratch, out);

    assertThat(
            Stream.of("precision", "recall", "f1", "tfidfF1")
                .map(name -> figures.path(name).doubleValue()))
        .containsExactly(1.0, 0.333, 0.5, 0.5);
  }

  @Test
  void theLocatedSetIsSplitByProjectAndItsTuningSplitMergesWell() {
    List<Panel> tune = DedupeData.located("tune");
    assertThat(DedupeData.located("test").stream().map(Panel::project))
        .isNotEmpty()
        .doesNotContainAnyElementsOf(tune.stream().map(Panel::project).toList());

    Pairs pairs = DedupeBenchmark.ours(Similarity.words()).score(tune);
    assertThat(pairs.precision()).isEqualTo(1);
    assertThat(pairs.recall()).isGreaterThan(0.93);
  }

  @Test
  void onlyLabelledPairsOfDifferentReviewersAreScored() {
    Panel panel =
        new Panel(
            "x",
            List.of(
                new Item("a", "", "g0"),
                new Item("b", "", "g0"),
                new Item("b", "", ""),
                new Item("c", "", ""),
                new Item("d", "", "?")));

    assertThat(panel.score(new int[5])).isEqualTo(new Pairs(1, 4, 1));
  }

  @Test
  void aProjectHasNoSayInItsOwnSetting() {
    List<Item> twins = List.of(new Item("a", "", "g0"), new Item("b", "", "g0"));
    Map<String, List<Panel>> projects =
        Map.of("x", List.of(new Panel("x", twins)), "y", List.of(new Panel("y", twins)));
    List<Setting> settings =
        Stream.of("x", "y")
            .map(
                name ->
                    new Setting(
                        "good on " + name,
                        panel -> new int[] {0, panel.project().equals(name) ? 0 : 1}))
            .toList();

    assertThat(DedupeBenchmark.choose(projects, settings, 0).get("x").name())
        .isEqualTo("good on y");
  }
}
