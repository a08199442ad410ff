package dev.muster.review.finding.domain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.review.ReportFormat;
import dev.muster.review.SampleDiffs;
import dev.muster.review.change.domain.Diff;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class AggregatorPropertiesTest {
  private final ReviewAggregator aggregator =
      ReviewAggregator.builder().diff(Diff.parse(SampleDiffs.APP)).build();

  /** Few words and places, so that ties, repeats and near misses are common. */
  @Provide
  Arbitrary<List<ReviewerResult>> panels() {
    Arbitrary<String> problem =
        Arbitraries.of("null", "check", "query", "leak", "cursor", "race", "the")
            .list()
            .ofMinSize(1)
            .ofMaxSize(4)
            .map(words -> String.join(" ", words));
    Arbitrary<String> row =
        Combinators.combine(
                Arbitraries.of(Severity.class),
                Arbitraries.of(
                    "",
                    "src/app.py",
                    "src/app.py:6",
                    "src/app.py:7-14",
                    "src/app.py:290",
                    "x.py:1",
                    "x.py:40",
                    "x.py:90"),
                problem,
                Arbitraries.of("f", "g"))
            .as(
                (severity, place, text, fix) ->
                    severity + "|" + place + "|" + text + "|" + fix + "|c");
    return Combinators.combine(
            row.list().ofMaxSize(8),
            Arbitraries.of(
                TurnOutcome.COMPLETED,
                TurnOutcome.COMPLETED,
                TurnOutcome.TRUNCATED,
                TurnOutcome.FAILED))
        .as((rows, outcome) -> TurnResult.of("t", outcome, "why", String.join("\n", rows)))
        .list()
        .ofMinSize(1)
        .ofMaxSize(8)
        .map(
            turns ->
                IntStream.range(0, turns.size())
                    .mapToObj(i -> ReviewerResult.of("r" + i, turns.get(i)))
                    .toList());
  }

  @Property(tries = 300, seed = "1")
  void orderDoesNotMatter(@ForAll("panels") List<ReviewerResult> panel, @ForAll Random random) {
    List<ReviewerResult> shuffled = new ArrayList<>();
    for (ReviewerResult result : panel) {
      List<Remark> remarks = new ArrayList<>(result.remarks());
      Collections.shuffle(remarks, random);
      shuffled.add(
          ReviewerResult.builder(result.name(), result.status())
              .reason(result.reason())
              .remarks(remarks)
              .unread(result.unread())
              .build());
    }
    Collections.shuffle(shuffled, random);

    assertThat(ReportFormat.JSON.write(aggregator.aggregate(shuffled)))
        .isEqualTo(ReportFormat.JSON.write(aggregator.aggregate(panel)));
  }

  @Property(tries = 300, seed = "2")
  void noOkReviewersFindingIsLostOrPlayedDown(@ForAll("panels") List<ReviewerResult> panel) {
    List<Finding> findings = aggregator.aggregate(panel).findings();

    for (ReviewerResult result : panel) {
      for (Remark remark : result.remarks()) {
        assertThat(findings)
            .filteredOn(
                finding ->
                    finding.sources().stream()
                        .anyMatch(
                            source ->
                                source.reviewer().equals(result.name())
                                    && source.remark().problem().equals(remark.problem())
                                    && source.remark().location().equals(remark.location())))
            .singleElement()
            .matches(finding -> finding.severity().isAtLeast(remark.severity()));
      }
    }
    assertThat(findings).extracting(Finding::fingerprint).doesNotHaveDuplicates();
    assertThat(findings)
        .allSatisfy(
            finding ->
                assertThat(finding.sources())
                    .extracting(Finding.Source::reviewer)
                    .doesNotHaveDuplicates());
  }

  @Property(tries = 300, seed = "3")
  void nothingFromAnotherStatusGetsIn(
      @ForAll("panels") List<ReviewerResult> panel, @ForAll ReviewerStatus status) {
    Remark planted = Remark.of(Severity.CRITICAL, Location.NONE, "null check");
    List<ReviewerResult> all = new ArrayList<>(panel);
    all.add(ReviewerResult.builder("planted", status).remarks(List.of(planted)).build());
    List<String> ok =
        all.stream()
            .filter(result -> result.status() == ReviewerStatus.OK)
            .map(ReviewerResult::name)
            .toList();

    ReviewReport report = aggregator.aggregate(all);
    assertThat(report.okCount()).isEqualTo(ok.size());
    assertThat(report.findings())
        .flatExtracting(Finding::sources)
        .allMatch(source -> ok.contains(source.reviewer()));
    assertThat(report.findings().equals(aggregator.aggregate(panel).findings()))
        .isEqualTo(status != ReviewerStatus.OK);
  }
}
