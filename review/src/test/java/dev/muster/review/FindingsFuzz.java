package dev.muster.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.review.change.internal.domain.FileDiff;
import dev.muster.review.change.internal.domain.ParsedDiff;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Severity;
import dev.muster.review.finding.domain.Verdict;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;

/** The input is up to three reviewers' answers, with a form feed between each. */
public final class FindingsFuzz {
  private static final ParsedDiff DIFF =
      ParsedDiff.parse(
          """
          --- a/src/a.py
          +++ b/src/a.py
          @@ -1,2 +1,3 @@
           def f(x):
          +    x += 1
               return x
          --- a/old.py
          +++ /dev/null
          @@ -1 +0,0 @@
          -gone
          """);
  private static final ReviewAggregator AGGREGATOR = ReviewAggregator.builder().diff(DIFF).build();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern STEERING = Pattern.compile("[\\p{Cc}\\u202A-\\u202E&&[^\\n]]");

  private FindingsFuzz() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    List<ReviewerResult> results = new ArrayList<>();
    for (String answer : new String(input, UTF_8).split("\f", 3)) {
      results.add(ReviewerResult.of("r" + results.size(), answer));
    }
    ReviewReport report = AGGREGATOR.aggregate(results);
    Collections.reverse(results);
    assertEquals(report, AGGREGATOR.aggregate(results), "in another order");

    checkVerdict(report);
    for (Finding finding : report.findings()) {
      if (finding.anchored()) {
        FileDiff file = DIFF.file(finding.location().file()).orElseThrow();
        assertTrue(file.line(finding.location().line()).isPresent(), "anchored off the diff");
        assertTrue(file.line(finding.location().endLine()).isPresent(), "anchored off the diff");
      }
    }
    assertEquals(
        report.findings().size(),
        report.findings().stream().map(Finding::fingerprint).distinct().count(),
        "fingerprints");
    for (ReportFormat format : ReportFormat.values()) {
      String text = format.write(report);
      assertTrue(text.endsWith("\n") && !STEERING.matcher(text).find(), format.label());
      switch (format) {
        case MARKDOWN -> isOnlyText(Parser.builder().build().parse(text));
        case ROWS -> readsBack(report, text);
        case SARIF -> checkSarif(report, JSON.readTree(text));
        case GITHUB ->
            JSON.readTree(text)
                .findValuesAsText("body")
                .forEach(body -> isOnlyText(Parser.builder().build().parse(body)));
        default -> assertTrue(JSON.readTree(text).isContainerNode(), format.label());
      }
    }
  }

  private static void checkVerdict(ReviewReport report) {
    boolean grave =
        report.reviewers().stream()
            .flatMap(result -> result.remarks().stream())
            .anyMatch(remark -> remark.severity().isAtLeast(Severity.HIGH));
    assertEquals(grave, report.verdict() == Verdict.CHANGES_REQUESTED);
    assertFalse(report.okCount() == 0 && report.verdict() == Verdict.APPROVE, "nobody approved");
  }

  private static void checkSarif(ReviewReport report, JsonNode sarif) {
    JsonNode results = sarif.at("/runs/0/results");
    assertEquals(report.findings().size(), results.findValues("musterFinding/v1").size());
    for (String uri : results.findValuesAsText("uri")) {
      assertTrue(!URI.create(uri).isAbsolute() && !uri.startsWith("/"), uri);
    }
    results.findValues("startLine").forEach(line -> assertTrue(line.asInt() >= 1, "startLine"));
  }

  /** The rows are an answer that leads to the same verdict. */
  private static void readsBack(ReviewReport report, String rows) {
    ReviewerResult again = ReviewerResult.of("again", rows);
    Verdict verdict = AGGREGATOR.aggregate(List.of(again)).verdict();
    if (report.reviewers().stream().anyMatch(reviewer -> !reviewer.unread().isEmpty())) {
      // Those words are in the rows too, and may only make it stricter.
      assertTrue(verdict != Verdict.APPROVE || report.verdict() == Verdict.APPROVE, rows);
      return;
    }
    assertEquals(report.verdict(), verdict, rows);
    if (report.verdict() != Verdict.INCOMPLETE) {
      assertEquals(List.of(), again.unread(), rows);
    }
  }

  private static void isOnlyText(Node node) {
    assertFalse(
        node instanceof Link || node instanceof Image || node instanceof HtmlInline,
        node.toString());
    for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
      isOnlyText(child);
    }
  }
}
