package dev.muster.examples.eclipse;

import dev.muster.core.turn.domain.Prompt;
import dev.muster.orchestration.reflect.domain.FixGoal;
import dev.muster.review.Change;
import dev.muster.review.ReportFormat;
import dev.muster.review.ReviewFiles;
import dev.muster.review.ReviewOptions;
import dev.muster.review.Reviewer;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.ui.IPageLayout;
import org.eclipse.ui.IWorkbenchPage;
import org.eclipse.ui.PartInitException;

/**
 * Has a panel review the repository's change, and keeps what a later review and a quick fix need:
 * the last report, and the findings that were dismissed.
 */
final class Reviews {
  private final Repositories repositories = MusterPlugin.repositories();
  private final Repository repository;
  private final Path folder;
  private final Path report;
  private final Path dismissals;

  Reviews(Repository repository) {
    this.repository = repository;
    folder = repository.state().resolve("eclipse").resolve("review");
    report = folder.resolve(ReportFormat.JSON.fileName());
    dismissals = folder.resolveSibling("dismissed.json");
  }

  void start(IWorkbenchPage page) {
    String name = "Reviewing " + repository.project().getName();
    CompletableFuture<ReviewReport> reviewed =
        repositories
            .saveEditors(repository)
            .thenCompose(saved -> repositories.inJob(name, this::options))
            .thenApply(
                options ->
                    repository
                        .muster()
                        .review(Change.sinceDefaultBranch(repository.root()), options))
            .thenCompose(
                review ->
                    new MusterJob<>(name, monitor -> keep(review.await()), review::cancel).start());
    repositories.ui().then(reviewed, done -> showProblems(page));
  }

  private ReviewOptions options() {
    ReviewOptions.Builder options = ReviewOptions.builder().dismissed(dismissed());
    Pattern.compile("[\\s,]+")
        .splitAsStream(MusterPreference.REVIEWERS.value().strip())
        .forEach(name -> options.reviewer(Reviewer.of(name, new PreferredAgent())));
    return options.earlier(Files.exists(report) ? ReviewFiles.earlier(report) : List.of()).build();
  }

  private ReviewReport keep(ReviewReport result) {
    ReviewFiles.write(result, folder);
    Set<String> hidden =
        dismissed().stream().map(Finding.Known::fingerprint).collect(Collectors.toSet());
    FindingMarkers.replace(repository, result, hidden);
    return result;
  }

  /** Blocks. */
  Prompt fixPrompt(String fingerprint) {
    return Prompt.of(FixGoal.ofKnown(reported(fingerprint).toList()));
  }

  /** Blocks. Each dismissal rewrites the file, so they take turns. */
  void dismiss(String fingerprint) {
    synchronized (Reviews.class) {
      ReviewFiles.writeDismissed(
          Stream.concat(dismissed().stream(), reported(fingerprint)).toList(), dismissals);
    }
  }

  private Stream<Finding.Known> reported(String fingerprint) {
    return ReviewFiles.earlier(report).stream()
        .filter(finding -> finding.fingerprint().equals(fingerprint));
  }

  private List<Finding.Known> dismissed() {
    return Files.exists(dismissals) ? ReviewFiles.dismissed(dismissals) : List.of();
  }

  private static void showProblems(IWorkbenchPage page) {
    try {
      page.showView(IPageLayout.ID_PROBLEM_VIEW, null, IWorkbenchPage.VIEW_VISIBLE);
    } catch (PartInitException e) {
      AnswerDialog.tell(UiThread.message(e));
    }
  }
}
