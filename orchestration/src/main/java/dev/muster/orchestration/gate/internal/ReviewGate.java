package dev.muster.orchestration.gate.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.text.internal.Excerpts;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.internal.domain.FindingLines;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.review.Change;
import dev.muster.review.Review;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Verdict;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** The review panel as a gate. Only its approval passes. */
public record ReviewGate(Supplier<ReviewPanel> panel, ReviewOptions options) implements Gate {
  /** The gate in a run's spec. The panel's own deadline is an hour by default. */
  public static final RunSpec.Check CHECK =
      new RunSpec.Check("review panel", false, Duration.ofHours(2));

  private static final int FINDINGS_LIMIT = 7000;

  @Override
  public String name() {
    return CHECK.name();
  }

  @Override
  public CompletionStage<CheckResult> check(Context context) {
    if (!context.changed()) {
      return completedFuture(CheckResult.pass());
    }
    Review review =
        panel
            .get()
            .start(
                context
                    .base()
                    .map(base -> Change.commits(context.folder(), base, "HEAD"))
                    .orElseGet(() -> Change.uncommitted(context.folder())),
                options);
    CompletableFuture<CheckResult> result = review.result().thenApply(ReviewGate::judge);
    result.whenComplete((done, cancelled) -> review.cancel());
    return result;
  }

  private static CheckResult judge(ReviewReport report) {
    StringBuilder output = new StringBuilder(FindingLines.of(report, FINDINGS_LIMIT));
    report.reviewers().stream()
        .filter(reviewer -> reviewer.status() != ReviewerStatus.OK)
        .limit(4)
        .forEach(
            reviewer ->
                output
                    .append('\n')
                    .append(
                        Excerpts.line(
                            reviewer.name()
                                + " "
                                + reviewer.status().label()
                                + ": "
                                + reviewer.reason(),
                            200)));
    return (report.verdict() == Verdict.APPROVE
            ? CheckResult.pass()
            : CheckResult.fail(report.verdict().label() + ": " + report.reason()))
        .withOutput(output.toString());
  }
}
