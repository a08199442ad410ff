package dev.muster.examples.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.examples.benchmarks.DedupeData.Item;
import dev.muster.examples.benchmarks.DedupeData.Pairs;
import dev.muster.examples.benchmarks.DedupeData.Panel;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Severity;
import dev.muster.review.finding.domain.Similarity;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How well findings are merged on a project whose labels had no say in the settings. */
record DedupeBenchmark(List<Panel> data) implements Benchmark {
  private static final double LEAST_PRECISION = 0.85;
  private static final List<Double> LONE_WEIGHTS = List.of(0.5, 0.7, 1.0);
  private static final int SAMPLES = 20;

  /** One way to group, with its settings. */
  record Setting(String name, Function<Panel, int[]> groups) {
    Pairs score(List<Panel> panels) {
      return panels.stream()
          .map(panel -> panel.score(groups.apply(panel)))
          .reduce(Pairs.NONE, Pairs::plus);
    }
  }

  static DedupeBenchmark full() {
    return new DedupeBenchmark(List.of());
  }

  @Override
  public Benchmark alone() {
    throw new IllegalArgumentException("give the path of findings.jsonl after 'dedupe'");
  }

  @Override
  public Benchmark on(Path input) {
    return new DedupeBenchmark(DedupeData.read(input));
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) {
    if (data.isEmpty()) {
      throw new WrongAnswer("there is nothing to score");
    }
    Map<String, List<Panel>> projects =
        data.stream()
            .collect(Collectors.groupingBy(Panel::project, TreeMap::new, Collectors.toList()));
    List<Setting> ourSettings = new ArrayList<>();
    List<Setting> peerSettings = new ArrayList<>();
    for (int hundredths = 10; hundredths <= 50; hundredths++) {
      double threshold = hundredths / 100.0;
      LONE_WEIGHTS.forEach(
          lone ->
              ourSettings.add(
                  ours(threshold + ", lone " + lone, Similarity.words(threshold, lone))));
      peerSettings.add(
          new Setting(Double.toString(threshold), panel -> DedupeTfIdf.groups(panel, threshold)));
    }
    Map<String, Setting> ours = choose(projects, ourSettings, LEAST_PRECISION);
    // The peer is held to no precision, which is what gives it its best F1.
    Map<String, Setting> peer = choose(projects, peerSettings, 0);

    Table folds =
        new Table(
            "HELD OUT", "CHOSEN ON THE OTHERS", "PRECISION", "RECALL", "F1", "TF-IDF AT", "ITS F1");
    projects.forEach(
        (project, panels) -> {
          Pairs pairs = heldOut(ours, panels);
          folds.row(
              project,
              requireNonNull(ours.get(project)).name(),
              text(pairs.precision()),
              text(pairs.recall()),
              text(pairs.f1()),
              requireNonNull(peer.get(project)).name(),
              text(heldOut(peer, panels).f1()));
        });
    folds.print(out);

    Setting shipped = ours("shipped", Similarity.words());
    Pairs thresholdOnly = heldOut(chooseThreshold(projects, ourSettings, 0.7), data);
    Map<String, Setting> unweighted = chooseThreshold(projects, ourSettings, 1.0);
    Pairs all = heldOut(ours, data);
    double baseline = heldOut(peer, data).f1();
    ObjectNode figures =
        JsonNodeFactory.instance
            .objectNode()
            .put("f1", round(all.f1()))
            .put("precision", round(all.precision()))
            .put("recall", round(all.recall()))
            .put("tfidfF1", round(baseline))
            .put("gain", round(all.f1() - baseline))
            .put("thresholdOnlyF1", round(thresholdOnly.f1()))
            .put("thresholdOnlyPrecision", round(thresholdOnly.precision()))
            .put("unweightedF1", round(heldOut(unweighted, data).f1()))
            .put("unweightedPrecision", round(heldOut(unweighted, data).precision()))
            .put("shippedF1", round(shipped.score(data).f1()))
            .put("shippedPrecision", round(shipped.score(data).precision()));
    Table sizes =
        new Table(
            "PANEL OF",
            "PRECISION",
            "RECALL",
            "F1",
            "TF-IDF'S F1",
            "SHIPPED SETTING'S F1",
            "UNWEIGHTED F1");
    for (int size : List.of(2, 3, 5)) {
      Random random = new Random(size);
      List<Panel> drawn =
          data.stream()
              .flatMap(panel -> Stream.generate(() -> panel.sample(size, random)).limit(SAMPLES))
              .toList();
      Pairs pairs = heldOut(ours, drawn);
      sizes.row(
          size,
          text(pairs.precision()),
          text(pairs.recall()),
          text(pairs.f1()),
          text(heldOut(peer, drawn).f1()),
          text(shipped.score(drawn).f1()),
          text(heldOut(unweighted, drawn).f1()));
      figures
          .put("f1Of" + size, round(pairs.f1()))
          .put("precisionOf" + size, round(pairs.precision()));
    }
    sizes.print(out);
    new Table("FIGURE", "VALUE", "TARGET")
        .row("f1", text(all.f1()), "at least 0.80")
        .row("precision", text(all.precision()), "at least 0.85")
        .row("gain", text(all.f1() - baseline), "at least 0.02")
        .print(out);
    return figures;
  }

  /**
   * For each project, the setting with the best F1 on all the others, of those precise enough
   * there.
   */
  static Map<String, Setting> choose(
      Map<String, List<Panel>> projects, List<Setting> settings, double leastPrecision) {
    Map<String, List<Pairs>> scores = new TreeMap<>();
    projects.forEach(
        (project, panels) ->
            scores.put(project, settings.stream().map(setting -> setting.score(panels)).toList()));
    Map<String, Setting> chosen = new TreeMap<>();
    for (String heldOut : projects.keySet()) {
      IntFunction<Pairs> onOthers =
          setting ->
              scores.entrySet().stream()
                  .filter(entry -> !entry.getKey().equals(heldOut))
                  .map(entry -> entry.getValue().get(setting))
                  .reduce(Pairs.NONE, Pairs::plus);
      int best =
          IntStream.range(0, settings.size())
              .boxed()
              .max(
                  Comparator.comparing(
                          (Integer setting) ->
                              onOthers.apply(setting).precision() >= leastPrecision)
                      .thenComparingDouble(setting -> onOthers.apply(setting).f1()))
              .orElseThrow();
      chosen.put(heldOut, settings.get(best));
    }
    return chosen;
  }

  private static Map<String, Setting> chooseThreshold(
      Map<String, List<Panel>> projects, List<Setting> settings, double loneWeight) {
    return choose(
        projects,
        settings.stream().filter(setting -> setting.name().endsWith("lone " + loneWeight)).toList(),
        LEAST_PRECISION);
  }

  private static Pairs heldOut(Map<String, Setting> chosen, List<Panel> panels) {
    return panels.stream()
        .map(panel -> requireNonNull(chosen.get(panel.project())).score(List.of(panel)))
        .reduce(Pairs.NONE, Pairs::plus);
  }

  /** The real aggregator, which is shown no label. */
  private static Setting ours(String name, Similarity similarity) {
    ReviewAggregator aggregator = ReviewAggregator.builder().similarity(similarity).build();
    return new Setting(
        name, panel -> panel.items().isEmpty() ? new int[0] : groups(panel, aggregator));
  }

  private static int[] groups(Panel panel, ReviewAggregator aggregator) {
    List<ReviewerResult> results = new ArrayList<>();
    for (String reviewer : panel.reviewers()) {
      List<Remark> remarks =
          panel.items().stream()
              .filter(item -> item.reviewer().equals(reviewer))
              .map(item -> Remark.of(Severity.MEDIUM, Location.NONE, item.text()))
              .toList();
      results.add(ReviewerResult.builder(reviewer, ReviewerStatus.OK).remarks(remarks).build());
    }
    Map<List<String>, Integer> groups = new HashMap<>();
    List<Finding> findings = aggregator.aggregate(results).findings();
    for (int group = 0; group < findings.size(); group++) {
      for (Finding.Source source : findings.get(group).sources()) {
        groups.put(List.of(source.reviewer(), source.remark().problem()), group);
      }
    }
    return panel.items().stream().mapToInt(item -> groupOf(item, groups)).toArray();
  }

  private static int groupOf(Item item, Map<List<String>, Integer> groups) {
    Integer group = groups.get(List.of(item.reviewer(), item.text()));
    if (group == null) {
      throw new WrongAnswer("the merge lost a finding of " + item.reviewer() + ": " + item.text());
    }
    return group;
  }

  private static double round(double value) {
    return Math.round(value * 1000) / 1000.0;
  }

  private static String text(double value) {
    return String.format(Locale.ROOT, "%.3f", value);
  }
}
