package dev.muster.review;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.Location;
import dev.muster.review.finding.domain.Remark;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Severity;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.commonmark.renderer.text.TextContentRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReportFormatTest {
  private static final String OR = "if (a || b) is always true";
  private static final String GONE =
      "--- a/gone.py\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-check()\n-run()\n";
  private static final ReviewReport REPORT =
      report(
          "CRITICAL|src/app.py:6|"
              + OR
              + "|Use and|logic\n"
              + "HIGH|src/app.py:1-14|The range is wide|Narrow it|Error handling\n"
              + "MEDIUM|src/app.py:290|No such line|None|logic\n"
              + "MEDIUM|x:\\my dir\\é.py:3|No such file|None|\n"
              + "LOW|gone.py:1|The check is gone|Keep it|security\n"
              + "LOW||No place at all|None|design");
  private static final ReviewReport INCOMPLETE = report("");

  private static ReviewReport report(String answer) {
    return ReviewAggregator.builder()
        .diff(Diff.parse(SampleDiffs.APP + GONE))
        .build()
        .aggregate(List.of(ReviewerResult.of("ann", answer)));
  }

  private static ReviewReport saying(String problem, String fix) {
    Remark remark = new Remark(Severity.HIGH, new Location("a.py", 1, 1), problem, fix, "c", 0, "");
    return ReviewAggregator.builder()
        .build()
        .aggregate(
            List.of(
                ReviewerResult.builder("ann", ReviewerStatus.OK).remarks(List.of(remark)).build()));
  }

  private static JsonNode json(ReportFormat format, ReviewReport report) throws IOException {
    return new ObjectMapper().readTree(format.write(report));
  }

  private static List<String> at(JsonNode array, String... pointers) {
    return array
        .valueStream()
        .map(
            item ->
                Stream.of(pointers)
                    .map(pointer -> item.at(pointer).asText("-"))
                    .collect(Collectors.joining(" ")))
        .toList();
  }

  @ParameterizedTest
  @EnumSource(ReportFormat.class)
  void everyFormatKeepsPipesShowsAGapAndSteersNoTerminal(ReportFormat format) {
    assertThat(format.write(REPORT)).contains(OR, "No such line", "No place at all");
    assertThat(format.write(INCOMPLETE))
        .containsIgnoringCase("incomplete")
        .contains("no reviewer was ok");
    assertThat(format.write(saying("a\033[2J\u009b\u202e\ud800b", "f")))
        .doesNotContain("\033", "\u009b", "\u202e", "\ud800");
  }

  @Test
  void sarifValidatesAgainstItsSchema() throws IOException {
    Schema schema;
    try (InputStream in =
        ReportFormatTest.class.getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
      schema =
          SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
              .getSchema(new ObjectMapper().readTree(in));
    }
    for (ReviewReport report : List.of(REPORT, INCOMPLETE, report("NO_FINDINGS"))) {
      assertThat(schema.validate(json(ReportFormat.SARIF, report))).isEmpty();
    }
    assertThat(
            schema.validate(
                new ObjectMapper()
                    .readTree(ReportFormat.SARIF.write(REPORT).replace("\"error\"", "\"grave\""))))
        .isNotEmpty();
  }

  @Test
  void sarifHasWhatGitHubNeeds() throws IOException {
    JsonNode run = json(ReportFormat.SARIF, REPORT).at("/runs/0");

    assertThat(run.at("/tool/driver/rules"))
        .hasSize(5)
        .allSatisfy(rule -> assertThat(rule.findValuesAsText("text")).hasSize(3));
    assertThat(
            at(
                run.path("results"),
                "/ruleId",
                "/level",
                "/locations/0/physicalLocation/artifactLocation/uri",
                "/locations/0/physicalLocation/region/startLine"))
        .containsExactly(
            "logic error src/app.py 6",
            "error-handling error src/app.py 3",
            "logic warning src/app.py 1",
            "general warning x%3A/my%20dir/%C3%A9.py 1",
            "security note gone.py 1",
            "design note src/app.py 6");
    assertThat(
            at(
                json(ReportFormat.SARIF, INCOMPLETE).at("/runs/0/results"),
                "/ruleId",
                "/level",
                "/locations/0/physicalLocation/region/startLine"))
        .containsExactly("review-incomplete error 6");
    assertThat(at(run.path("results"), "/partialFingerprints/primaryLocationLineHash"))
        .doesNotHaveDuplicates()
        .doesNotContain("-");
    assertThat(
            json(ReportFormat.SARIF, INCOMPLETE)
                .at("/runs/0/invocations/0/executionSuccessful")
                .asText())
        .isEqualTo("false");
    assertThat(
            json(ReportFormat.SARIF, saying("[a](b) {0}", ""))
                .at("/runs/0/results/0/message/text")
                .asText())
        .startsWith("\\[a\\](b) {{0}}");
  }

  @Test
  void aHugeReportKeepsToGitHubsLimits() throws IOException {
    List<ReviewerResult> results = new ArrayList<>();
    for (int r = 0; r < 6; r++) {
      String file = "r" + r + "-";
      List<Remark> remarks =
          IntStream.range(0, 4200)
              .mapToObj(n -> Remark.of(Severity.LOW, new Location(file + n, 1, 1), "p"))
              .toList();
      results.add(ReviewerResult.builder("r" + r, ReviewerStatus.OK).remarks(remarks).build());
    }
    ReviewReport report = ReviewAggregator.builder().build().aggregate(results);

    assertThat(json(ReportFormat.SARIF, report).at("/runs/0/results").size()).isEqualTo(25_000);
    assertThat(json(ReportFormat.GITHUB, report).path("body").asText())
        .hasSizeLessThan(65_536)
        .contains("past GitHub's limit");
  }

  @Test
  void gitHubGetsCommentsOnlyInsideOneHunk() throws IOException {
    JsonNode review = json(ReportFormat.GITHUB, REPORT);

    assertThat(review.path("event").asText()).isEqualTo("REQUEST_CHANGES");
    assertThat(at(review.path("comments"), "/path", "/start_line", "/line", "/side"))
        .containsExactly("src/app.py - 6 RIGHT", "src/app.py 3 9 RIGHT", "gone.py - 1 LEFT");
    assertThat(review.path("body").asText())
        .contains("src/app.py:290 (unanchored)", "No such file")
        .doesNotContain(OR);
    assertThat(json(ReportFormat.GITHUB, INCOMPLETE).path("event").asText()).isEqualTo("COMMENT");
  }

  @Test
  void reviewdogAndGitLabGetTheirFields() throws IOException {
    assertThat(
            at(
                json(ReportFormat.RDJSON, REPORT).path("diagnostics"),
                "/severity",
                "/location/path",
                "/location/range/start/line",
                "/location/range/end/line"))
        .startsWith("ERROR src/app.py 6 6", "ERROR src/app.py 3 9", "WARNING src/app.py 15 15");
    JsonNode issues = json(ReportFormat.GITLAB, REPORT);
    assertThat(at(issues, "/check_name", "/severity", "/location/path", "/location/lines/begin"))
        .startsWith(
            "logic blocker src/app.py 6",
            "error-handling critical src/app.py 3",
            "logic major src/app.py 1");
    assertThat(at(issues, "/fingerprint"))
        .isEqualTo(REPORT.findings().stream().map(Finding::fingerprint).toList());
  }

  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.of(
            "|", "||", "\\", " ", "a", "5", "*", "_", "`", "<b>", "[x](y)", "![", "&amp;", "# ",
            "\n", "~~", "<!--", "@ann", "\"", "-")
        .list()
        .ofMinSize(1)
        .ofMaxSize(8)
        .map(pieces -> String.join("", pieces))
        .filter(text -> !text.isBlank());
  }

  @Property(tries = 1000, seed = "1")
  void rowsAndJsonReadBackAsTheyWere(
      @ForAll("awkward") String problem, @ForAll("awkward") String fix) {
    ReviewReport report = saying(problem, fix);

    assertThat(ReviewerResult.of("x", ReportFormat.ROWS.write(report)).remarks())
        .extracting(Remark::problem, Remark::fix)
        .containsExactly(
            tuple(problem.replaceAll("\n+", " ").strip(), fix.replaceAll("\n+", " ").strip()));
    assertThat(ReviewerResult.of("x", ReportFormat.JSON.write(report)).remarks())
        .extracting(Remark::problem)
        .containsExactly(problem);
  }

  @Property(tries = 1000, seed = "2")
  void markdownShowsTextAsText(@ForAll("awkward") String problem, @ForAll("awkward") String fix) {
    var page = Parser.builder().build().parse(ReportFormat.MARKDOWN.write(saying(problem, fix)));
    var plain = Parser.builder().build().parse(ReportFormat.MARKDOWN.write(saying("p", "f")));
    UnaryOperator<String> tags = html -> html.replaceAll("</?code>", "").replaceAll(">[^<]*", ">");
    UnaryOperator<String> visible = text -> text.replaceAll("[\\s`\"\u2060]", "");

    assertThat(tags.apply(HtmlRenderer.builder().build().render(page)))
        .isEqualTo(tags.apply(HtmlRenderer.builder().build().render(plain)));
    assertThat(visible.apply(TextContentRenderer.builder().build().render(page)))
        .contains(visible.apply(problem), visible.apply(fix));
  }

  @Test
  void markdownMentionsNobody() {
    assertThat(ReportFormat.MARKDOWN.write(saying("Ask @ann about #12, `@Test` and user_id", "")))
        .contains("Ask @&#8288;ann about #&#8288;12, `@Test` and user_id");
  }

  @ParameterizedTest
  @EnumSource(ReportFormat.class)
  void everyFormatShowsEachSourcesProblemAndTheWordsThatWereNotRead(ReportFormat format) {
    ReviewReport report =
        ReviewAggregator.builder()
            .diff(Diff.parse(SampleDiffs.APP))
            .build()
            .aggregate(
                List.of(
                    ReviewerResult.of(
                        "ann",
                        "HIGH|src/app.py:6|The invoice owner is never checked|Check the invoice|security"),
                    ReviewerResult.of(
                        "ben",
                        "HIGH|src/app.py:6|The invoice owner is not checked|Check the invoice|security"),
                    ReviewerResult.builder("cat", ReviewerStatus.OK)
                        .unread(List.of("Das geht schief"))
                        .build()));

    assertThat(report.findings()).hasSize(1);
    assertThat(format.write(report))
        .contains("owner is never checked", "owner is not checked", "Das geht schief");
  }

  @Test
  void reviewdogsDefaultFilterDropsNothing() throws IOException {
    ReviewReport onContext = report("HIGH|src/app.py:3|It is wrong here|Mend it|logic");
    for (ReviewReport report : List.of(REPORT, INCOMPLETE, onContext)) {
      assertThat(json(ReportFormat.RDJSON, report).path("diagnostics"))
          .isNotEmpty()
          .allSatisfy(
              diagnostic -> {
                assertThat(diagnostic.at("/location/path").asText()).isEqualTo("src/app.py");
                assertThat(
                        IntStream.rangeClosed(
                            diagnostic.at("/location/range/start/line").asInt(),
                            diagnostic.at("/location/range/end/line").asInt()))
                    .containsAnyOf(6, 15);
              });
    }
    assertThat(ReportFormat.RDJSON.write(onContext)).contains("src/app.py:3");
  }

  @ParameterizedTest
  @CsvSource({
    "NO_FINDINGS, true, APPROVE, APPROVE",
    "NO_FINDINGS, false, APPROVE, COMMENT",
    "NO_FINDINGS, true, REQUEST_CHANGES, COMMENT",
    "HIGH|a.py:1|It is wrong|Mend it|logic, true, APPROVE, REQUEST_CHANGES",
    "HIGH|a.py:1|It is wrong|Mend it|logic, true, COMMENT, COMMENT"
  })
  void gitHubsEventIsAChoiceAndOnlyAKnownCommitIsApproved(
      String answer, boolean known, GitHubEvent most, String event) throws IOException {
    ReviewAggregator.Builder aggregator = ReviewAggregator.builder();
    String commit = known ? "a".repeat(40) : "";
    if (known) {
      aggregator.commit(commit);
    }
    ReviewReport report = aggregator.build().aggregate(List.of(ReviewerResult.of("ann", answer)));

    JsonNode review = new ObjectMapper().readTree(ReportFormat.GITHUB.write(report, most));

    assertThat(review.path("event").asText()).isEqualTo(event);
    assertThat(review.path("commit_id").asText()).isEqualTo(commit);
  }

  @Test
  void gitHubGetsThirtyCommentsAndTheRestInTheBody() throws IOException {
    String added = "--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,31 @@\n" + "+x\n".repeat(31);
    List<Remark> remarks =
        IntStream.rangeClosed(1, 31)
            .mapToObj(n -> Remark.of(Severity.LOW, new Location("a.py", n, n), "fault" + n))
            .toList();
    JsonNode review =
        json(
            ReportFormat.GITHUB,
            ReviewAggregator.builder()
                .diff(Diff.parse(added))
                .build()
                .aggregate(
                    List.of(
                        ReviewerResult.builder("ann", ReviewerStatus.OK)
                            .remarks(remarks)
                            .build())));

    assertThat(review.path("comments")).hasSize(30);
    assertThat(review.path("body").asText()).contains("not inline (1)");
  }
}
