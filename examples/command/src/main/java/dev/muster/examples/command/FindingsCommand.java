package dev.muster.examples.command;

import dev.muster.review.GitHubEvent;
import dev.muster.review.ReportFormat;
import dev.muster.review.ReviewFiles;
import dev.muster.review.finding.domain.ReviewAggregator;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.finding.domain.ReviewerStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Merges answers that reviewers gave earlier, or elsewhere. */
@Command(
    name = "findings",
    sortOptions = false,
    description = "Merge saved reviewers' answers into one ranked list.")
final class FindingsCommand implements Callable<Integer> {
  @Mixin CommonOptions common = new CommonOptions();
  @Mixin ReviewOutput output = new ReviewOutput();

  @Option(
      names = "--diff",
      order = 1,
      paramLabel = "FILE",
      description = "The diff that was reviewed. Without it, no finding is anchored.")
  @Nullable Path diff;

  @Option(
      names = "--commit",
      order = 2,
      paramLabel = "ID",
      description = "The commit that was reviewed, for GitHub's review to be tied to.")
  @Nullable String commit;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "A saved answer. Its name, less the extension, names its reviewer.")
  List<Path> files = new ArrayList<>();

  private final Terminal terminal;

  FindingsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    ReportFormat format = output.format(common);
    GitHubEvent most = output.gitHubEvent();
    Optional<Path> folder = output.folder();
    ReviewAggregator.Builder aggregator =
        ReviewAggregator.builder()
            .failOn(output.failOn())
            .earlier(output.earlier())
            .dismissed(output.dismissed.findings());
    output.quorum().ifPresent(aggregator::quorum);
    if (commit != null) {
      aggregator.commit(commit);
    }
    if (diff != null) {
      aggregator.diff(ReviewFiles.diff(diff));
    }
    ReviewReport report =
        aggregator.build().aggregate(files.stream().map(ReviewFiles::answer).toList());
    folder.ifPresent(ReviewFiles::clear);
    for (ReviewerResult reviewer : report.reviewers()) {
      if (reviewer.status() != ReviewerStatus.OK) {
        terminal
            .err()
            .println(
                TerminalText.line(
                    reviewer.name() + ": " + reviewer.status().label() + ": " + reviewer.reason(),
                    500));
      }
    }
    return ReviewOutput.deliver(terminal, report, format, most, folder);
  }
}
