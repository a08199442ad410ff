package dev.muster.examples.command;

import dev.muster.core.journal.spi.Journal;
import dev.muster.review.Change;
import dev.muster.review.GitHubEvent;
import dev.muster.review.ReportFormat;
import dev.muster.review.Review;
import dev.muster.review.ReviewFiles;
import dev.muster.review.ReviewOptions;
import dev.muster.review.ReviewPanel;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.panel.domain.ReviewLimits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Has a panel review a change. */
@Command(
    name = "review",
    sortOptions = false,
    description = "Have several agents review a change, and give one verdict.")
final class ReviewCommand implements Callable<Integer> {
  private static final Pattern RANGE = Pattern.compile("(.+?)(\\.{2,3})(.*)");

  @Mixin CommonOptions common = new CommonOptions();
  @Mixin ReviewerOptions panel = new ReviewerOptions();
  @Mixin ReviewOutput output = new ReviewOutput();

  @Option(
      names = "--base",
      order = 10,
      paramLabel = "REF",
      description =
          "Review the commits since the branch left REF, with the uncommitted work. HEAD gives that work alone. Default: the default branch.")
  @Nullable String base;

  @Option(
      names = "--range",
      order = 11,
      paramLabel = "A..B",
      description = "Review commits alone: from A to B, or with three dots, B since it left A.")
  @Nullable String range;

  @Option(
      names = "--diff",
      order = 12,
      paramLabel = "FILE",
      description = "Review this unified diff.")
  @Nullable Path diff;

  @Option(
      names = "--exclude",
      order = 13,
      paramLabel = "GLOB",
      description = "Leave these files out. Repeatable.")
  List<String> excluded = new ArrayList<>();

  @Option(
      names = "--include",
      order = 14,
      paramLabel = "GLOB",
      description =
          "Review these files even if they would be left out, as lock files are. Repeatable.")
  List<String> included = new ArrayList<>();

  @Option(
      names = "--scope",
      order = 20,
      paramLabel = "TEXT",
      description = "What the change was meant to do.")
  String scope = "";

  @Option(
      names = "--guidelines",
      order = 21,
      paramLabel = "FILE",
      description = "The project's own rules. Repeatable.")
  List<Path> guidelines = new ArrayList<>();

  @Option(
      names = "--prompts",
      order = 22,
      paramLabel = "DIR",
      description = "A folder whose _base.md and NAME.md replace the built-in prompts.")
  @Nullable Path prompts;

  @Option(
      names = "--timeout",
      order = 30,
      paramLabel = "D",
      description = "Each reviewer's time limit. Default: 20m.")
  Duration timeout = ReviewLimits.defaults().reviewerTime();

  @Option(
      names = "--deadline",
      order = 31,
      paramLabel = "D",
      description = "The whole review's. Default: 1h, or the time limit if that is longer.")
  @Nullable Duration deadline;

  @Option(
      names = "--parallel",
      order = 32,
      paramLabel = "N",
      description = "How many reviewers work at once. Default: 4.")
  int parallel = ReviewLimits.defaults().atOnce();

  @Option(
      names = "--max-parts",
      order = 33,
      paramLabel = "N",
      description = "The most parts that a big change is cut into. Default: 10.")
  int parts = ReviewLimits.defaults().parts();

  private final Terminal terminal;

  ReviewCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    ReportFormat format = output.format(common);
    GitHubEvent most = output.gitHubEvent();
    ReviewOptions options = options();
    Change change = change(common.project());
    Path state = common.stateFolder();
    common.requireJournal();
    Journal journal = common.journal();
    output.folder().ifPresent(ReviewFiles::clear);
    try (ReviewPanel reviews = ReviewPanel.builder().journal(journal).state(state).build()) {
      Review review = reviews.start(change, options);
      terminal.stop().thenRun(review::cancel);
      new ReviewProgress(terminal).follow(review);
      ReviewReport report = review.await();
      boolean answered =
          report.reviewers().stream().anyMatch(reviewer -> !reviewer.answers().isEmpty());
      Optional<Path> usual =
          Optional.of(state.resolve("reviews").resolve(review.id())).filter(folder -> answered);
      return ReviewOutput.deliver(terminal, report, format, most, output.folder().or(() -> usual));
    }
  }

  private ReviewOptions options() {
    Duration overall =
        deadline != null
            ? deadline
            : Collections.max(List.of(timeout, ReviewLimits.defaults().deadline()));
    ReviewOptions.Builder options =
        ReviewOptions.builder()
            .failOn(output.failOn())
            .earlier(output.earlier())
            .dismissed(output.dismissed.findings())
            .scope(scope)
            .limits(
                ReviewLimits.builder()
                    .reviewerTime(timeout)
                    .deadline(overall)
                    .atOnce(parallel)
                    .parts(parts)
                    .build());
    output.quorum().ifPresent(options::quorum);
    panel.reviewers().forEach(options::reviewer);
    guidelines.forEach(options::guidelinesFile);
    excluded.forEach(options::exclude);
    included.forEach(options::include);
    if (prompts != null) {
      options.prompts(prompts);
    }
    return options.build();
  }

  private Change change(Path project) {
    if (Stream.of(base, range, diff).filter(Objects::nonNull).count() > 1) {
      throw new IllegalArgumentException("give only one of --base, --range and --diff");
    }
    if (diff != null) {
      return Change.diffFile(project, diff);
    }
    if (range == null) {
      return base == null ? Change.sinceDefaultBranch(project) : Change.since(project, base);
    }
    Matcher ends = RANGE.matcher(range);
    if (!ends.matches()) {
      throw new IllegalArgumentException(
          "--range takes A..B or A...B, not '" + TerminalText.line(range, 60) + "'");
    }
    String tip = ends.group(3).isEmpty() ? "HEAD" : ends.group(3);
    return ends.group(2).equals("..")
        ? Change.commits(project, ends.group(1), tip)
        : Change.branch(project, ends.group(1), tip);
  }
}
