package dev.muster.review;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.agent.spi.Agent;
import dev.muster.core.git.internal.Git;
import dev.muster.core.turn.domain.TurnOutcome;
import dev.muster.core.turn.domain.TurnResult;
import dev.muster.fakes.Script;
import dev.muster.fakes.ScriptedAgent;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.Verdict;
import dev.muster.review.panel.domain.ReviewEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples in the manual, on real threads. */
class ManualTest {
  private static final String ROW = "HIGH|app.py:1|The input is run as code|Parse it|security";

  @Test
  void aPanelReviewsUncommittedWork(@TempDir Path project) throws IOException {
    Git.find(project).run("init", "--quiet");
    Files.writeString(project.resolve("app.py"), "eval(input())\n");
    Agent agent = ScriptedAgent.of(Script.says(ROW));
    Executor uiExecutor = Runnable::run;
    Queue<ReviewEvent> progress = new ConcurrentLinkedQueue<>();

    ReviewOptions options =
        ReviewOptions.builder()
            .reviewer(Reviewer.of("correctness", agent))
            .reviewer(Reviewer.builder("security", agent).model("big").build())
            .scope("Read a number from the user")
            .build();
    try (ReviewPanel panel = ReviewPanel.builder().build()) {
      Review review = panel.start(Change.uncommitted(project), options);
      review.subscribe(uiExecutor, progress::add);
      ReviewReport report = review.await();
      assertThat(report.verdict()).isEqualTo(Verdict.CHANGES_REQUESTED);
      assertThat(report.findings().get(0).votes()).isEqualTo(2);
    }
  }

  @Test
  void theAggregatorWorksAlone() {
    TurnResult turn = TurnResult.of("t", TurnOutcome.STALLED, "it was silent", "NO_FINDINGS");
    String savedText = ROW;
    String patch = SampleDiffs.added("app.py", 1);

    List<ReviewerResult> results =
        List.of(ReviewerResult.of("ann", turn), ReviewerResult.of("ben", savedText));
    ReviewReport report =
        ReviewAggregator.builder().diff(Diff.parse(patch)).build().aggregate(results);
    String sarif = ReportFormat.SARIF.write(report);

    assertThat(report.partial()).isTrue();
    assertThat(sarif).contains("\"startLine\":1");
  }
}
