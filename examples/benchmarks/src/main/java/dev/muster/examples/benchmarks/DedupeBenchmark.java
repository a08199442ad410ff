package dev.muster.examples.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.examples.benchmarks.DedupeData.Item;
import dev.muster.examples.benchmarks.DedupeData.Pairs;
import dev.muster.examples.benchmarks.DedupeData.Panel;
import dev.muster.review.finding.domain.Finding;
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

  /** With no file, only the findings that have locations are scored. */
  static DedupeBenchmark full() {
    return new DedupeBenchmark(List.of());
  }

  @Override
  public Benchmark on(Path input) {
    return new DedupeBenchmark(DedupeData.read(input));
  }

  @Override
  public ObjectNode run(Path scratch, PrintWriter out) {
    ObjectNode figures = JsonNodeFactory.instance.objectNode();
    TextTable targets = new TextTable("FIGURE", "VALUE", "TARGET");
    scoreLocated(figures, out);
    targets
        .row("locatedF1", figures.get("locatedF1"), "at least 0.90")
        .row("locatedPrecision", figures.get("locatedPrecision"), "at least 0.95");
    if (!data.isEmpty()) {
      scoreTexts(figures, out);
      targets
          .row("f1", figures.get("f1"), "at least 0.80")
          .row("precision", figures.get("precision"), "at least 0.85")
          .row("gain", figures.get("gain"), "at least 0.02");
    }
    targets.print(out);
    return figures;
  }

  /** The aggregator as it ships, on the split that had no say in its method. */
  private static void scoreLocated(ObjectNode figures, PrintWriter out) {
    List<Panel> tune = DedupeData.located("tune");
    List<Panel> test = DedupeData.located("test");
    Setting ours = ours(Similarity.words());
    Setting peer =
        peers().stream()
            .max(Comparator.comparingDouble(each -> each.score(tune).f1()))
            .orElseThrow();
    TextTable table = new TextTable("WITH LOCATIONS", "PRECISION", "RECALL", "F1", "TF-IDF'S F1");
    Pairs all = ours.score(test);
    row(table, "whole panels", all, peer.score(test));
    for (int size : List.of(3, 2)) {
      List<Panel> drawn = draw(test, size);
      row(table, "panels of " + size, ours.score(drawn), peer.score(drawn));
    }
    table.print(out);
    figures
        .put("locatedF1", round(all.f1()))
        .put("locatedPrecision", round(all.precision()))
        .put("locatedRecall", round(all.recall()))
        .put("locatedTfidfF1", round(peer.score(test).f1()))
        .put("locatedFindings", test.stream().mapToInt(panel -> panel.items().size()).sum())
        .put("locatedDuplicates", all.duplicates());
  }

  /** Each project with the settings that are best on the others. */
  private void scoreTexts(ObjectNode figures, PrintWriter out) {
    Map<String, List<Panel>> projects =
        data.stream()
            .collect(Collectors.groupingBy(Panel::project, TreeMap::new, Collectors.toList()));
    Map<String, Setting> ours = choose(projects, settings(), LEAST_PRECISION);
    // The peer is held to no precision, which is what gives it its best F1.
    Map<String, Setting> peer = choose(projects, peers(), 0);
    Pairs all = heldOut(ours, data);
    Pairs baseline = heldOut(peer, data);
    Pairs shipped = ours(Similarity.words()).score(data);

    figures
        .put("f1", round(all.f1()))
        .put("precision", round(all.precision()))
        .put("recall", round(all.recall()))
        .put("tfidfF1", round(baseline.f1()))
        .put("gain", round(all.f1() - baseline.f1()))
        .put("shippedF1", round(shipped.f1()))
        .put("shippedPrecision", round(shipped.precision()));
    TextTable table = new TextTable("TEXT ALONE", "PRECISION", "RECALL", "F1", "TF-IDF'S F1");
    row(table, "all projects", all, baseline);
    projects.forEach(
        (project, panels) -> row(table, project, heldOut(ours, panels), heldOut(peer, panels)));
    for (int size : List.of(5, 3, 2)) {
      List<Panel> drawn = draw(data, size);
      Pairs pairs = heldOut(ours, drawn);
      row(table, "panels of " + size, pairs, heldOut(peer, drawn));
      figures
          .put("f1Of" + size, round(pairs.f1()))
          .put("precisionOf" + size, round(pairs.precision()));
    }
    table.print(out);
  }

  private static void row(TextTable table, String name, Pairs ours, Pairs peer) {
    table.row(name, text(ours.precision()), text(ours.recall()), text(ours.f1()), text(peer.f1()));
  }

  private static List<Panel> draw(List<Panel> panels, int size) {
    Random random = new Random(size);
    return panels.stream()
        .flatMap(panel -> Stream.generate(() -> panel.sample(size, random)).limit(SAMPLES))
        .toList();
  }

  private static Stream<Double> thresholds() {
    return IntStream.rangeClosed(10, 50).mapToObj(hundredths -> hundredths / 100.0);
  }

  private static List<Setting> settings() {
    return thresholds()
        .flatMap(
            threshold -> LONE_WEIGHTS.stream().map(lone -> ours(Similarity.words(threshold, lone))))
        .toList();
  }

  private static List<Setting> peers() {
    return thresholds()
        .map(at -> new Setting(at.toString(), panel -> DedupeTfIdf.groups(panel, at)))
        .toList();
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

  private static Pairs heldOut(Map<String, Setting> chosen, List<Panel> panels) {
    return panels.stream()
        .map(panel -> requireNonNull(chosen.get(panel.project())).score(List.of(panel)))
        .reduce(Pairs.NONE, Pairs::plus);
  }

  /** The real aggregator, which is shown no label. */
  static Setting ours(Similarity similarity) {
    ReviewAggregator aggregator = ReviewAggregator.builder().similarity(similarity).build();
    return new Setting(
        similarity.toString(),
        panel -> panel.items().isEmpty() ? new int[0] : groups(panel, aggregator));
  }

  private static int[] groups(Panel panel, ReviewAggregator aggregator) {
    List<ReviewerResult> results = new ArrayList<>();
    for (String reviewer : panel.reviewers()) {
      List<Remark> remarks =
          panel.items().stream()
              .filter(item -> item.reviewer().equals(reviewer))
              .map(
                  item ->
                      new Remark(
                          Severity.MEDIUM, item.location(), item.text(), item.fix(), "", 0, ""))
              .toList();
      results.add(ReviewerResult.builder(reviewer, ReviewerStatus.OK).remarks(remarks).build());
    }
    Map<List<Object>, Integer> groups = new HashMap<>();
    List<Finding> findings = aggregator.aggregate(results).findings();
    for (int group = 0; group < findings.size(); group++) {
      for (Finding.Source source : findings.get(group).sources()) {
        groups.put(
            List.of(
                source.reviewer(), source.remark().location().line(), source.remark().problem()),
            group);
      }
    }
    return panel.items().stream().mapToInt(item -> groupOf(item, groups)).toArray();
  }

  private static int groupOf(Item item, Map<List<Object>, Integer> groups) {
    Integer group = groups.get(List.of(item.reviewer(), item.location().line(), item.text()));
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
