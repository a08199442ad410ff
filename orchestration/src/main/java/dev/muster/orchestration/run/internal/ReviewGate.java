package dev.muster.orchestration.run.internal;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.core.internal.Futures;
import dev.muster.core.text.internal.Excerpts;
import dev.muster.core.turn.domain.Budget;
import dev.muster.core.turn.domain.Usage;
import dev.muster.orchestration.gate.domain.CheckResult;
import dev.muster.orchestration.gate.spi.Gate;
import dev.muster.orchestration.prompt.internal.domain.FindingLines;
import dev.muster.orchestration.run.domain.RunEvent;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.orchestration.workspace.internal.InPlaceWorkspace;
import dev.muster.orchestration.workspace.internal.WorkspaceSecrets;
import dev.muster.review.Change;
import dev.muster.review.Review;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import dev.muster.review.finding.domain.Verdict;
import dev.muster.review.panel.domain.ReviewEvent;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The review panel as a gate. Only its approval passes. */
public record ReviewGate(Services services, ReviewOptions options) implements Gate {

  private static final int FINDINGS_LIMIT = 7000;

  /**
   * What the gate needs of a Muster.
   *
   * @param store stores a run's review, and never fails
   */
  public record Services(
      Supplier<ReviewPanel> panel,
      EventRelay events,
      BiFunction<String, RunEvent.FindingsMerged, CompletableFuture<Void>> store) {}

  @Override
  public String name() {
    return RunSpec.Check.REVIEW.name();
  }

  @Override
  public CompletionStage<CheckResult> check(Context context) {
    if (!context.changed()) {
      return completedFuture(CheckResult.pass());
    }
    Usage nothing = Usage.of(0, 0);
    if (context.budget().reachedBy(nothing).isPresent()) {
      return completedFuture(
          CheckResult.fail("was not run, since the budget is used up").withUsage(nothing));
    }
    Review review =
        services
            .panel()
            .get()
            .start(
                change(context),
                options,
                own -> services.events().follow(own, Optional.of(context.run())));
    cancelAtBudget(context.budget(), review);
    // A cancelled review still reports, and the report says what it spent.
    CompletableFuture<CheckResult> result =
        new CompletableFuture<>() {
          @Override
          public boolean cancel(boolean interrupt) {
            review.cancel();
            return false;
          }
        };
    review
        .result()
        .thenCompose(
            report ->
                services
                    .store()
                    .apply(
                        context.run(),
                        new RunEvent.FindingsMerged(
                            context.iteration(), report, Optional.of(review.id())))
                    .thenApply(kept -> toResult(report)))
        .whenComplete((done, failure) -> Futures.settle(result, done, failure));
    return result;
  }

  private static Change change(Context context) {
    Optional<Path> scratch = context instanceof GateContext own ? own.scratch() : Optional.empty();
    Change change =
        context
            .base()
            .map(base -> Change.commits(context.folder(), base, "HEAD"))
            .orElseGet(
                () ->
                    Change.since(
                        context.folder(),
                        scratch.map(InPlaceWorkspace::startCommit).orElse("HEAD")));
    return scratch.map(WorkspaceSecrets::fileIn).map(change::withSecrets).orElse(change);
  }

  /** A reviewer's usage is known when it ends. */
  private static void cancelAtBudget(Budget budget, Review review) {
    AtomicReference<Usage> spent = new AtomicReference<>(Usage.of(0, 0));
    review.subscribe(
        Runnable::run,
        event -> {
          if (event instanceof ReviewEvent.ReviewerEnded ended) {
            ended
                .result()
                .usage()
                .map(more -> spent.accumulateAndGet(more, Usage::plus))
                .flatMap(budget::reachedBy)
                .ifPresent(limit -> review.cancel());
          }
        });
  }

  private static CheckResult toResult(ReviewReport report) {
    StringBuilder output = new StringBuilder(FindingLines.of(report, FINDINGS_LIMIT));
    report.reviewers().stream()
        .filter(reviewer -> reviewer.status() != ReviewerStatus.OK)
        .limit(4)
        .map(
            reviewer ->
                reviewer.name() + " " + reviewer.status().label() + ": " + reviewer.reason())
        .forEach(line -> output.append('\n').append(Excerpts.line(line, 200)));
    List<String> unread = report.reviewers().stream().flatMap(ReviewGate::unread).limit(6).toList();
    unread.forEach(words -> output.append('\n').append(words));
    CheckResult result =
        (report.verdict() == Verdict.APPROVE
                ? CheckResult.pass()
                : CheckResult.fail(
                    report.verdict().label() + ": " + report.reason() + objection(report, unread)))
            .withOutput(output.toString());
    if (result.passed() && report.partial()) {
      result =
          result.withNotice(
              "passed on the word of "
                  + report.okCount()
                  + " of its "
                  + report.reviewers().size()
                  + " reviewers; raise its quorum to need more");
    } else if (result.passed() && !unread.isEmpty()) {
      result = result.withNotice("passed, though " + unread.get(0));
    }
    return report.reviewers().stream()
        .flatMap(reviewer -> reviewer.usage().stream())
        .reduce(Usage::plus)
        .map(result::withUsage)
        .orElse(result);
  }

  /** A run's result has only the summary, and no finding would say what stood in its way. */
  private static String objection(ReviewReport report, List<String> unread) {
    return report.verdict() == Verdict.INCOMPLETE && !unread.isEmpty() ? "; " + unread.get(0) : "";
  }

  private static Stream<String> unread(ReviewerResult reviewer) {
    return reviewer.unread().stream()
        .limit(3)
        .map(words -> reviewer.name() + " also said: " + Excerpts.line(words, 400));
  }
}
