package dev.muster.examples.command;

import dev.muster.review.GitHubEvent;
import dev.muster.review.ReportFormat;
import dev.muster.review.ReviewFiles;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.Severity;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * The options that {@code review} and {@code findings} share: the gate, and where the report goes.
 */
final class ReviewOutput {
  @Option(
      names = "--fail-on",
      order = 50,
      paramLabel = "SEVERITY",
      description =
          "The least severity that requests changes: critical, high, medium or low. Default: high.")
  String failOn = "high";

  @Option(
      names = "--quorum",
      order = 51,
      paramLabel = "N",
      description = "How many reviewers must be ok to approve. Default: all.")
  @Nullable Integer quorum;

  @Option(
      names = "--earlier",
      order = 52,
      paramLabel = "FILE",
      description = "An earlier review's JSON, to tell new, standing and fixed findings.")
  @Nullable Path earlier;

  @Mixin DismissedOption dismissed = new DismissedOption();

  @Option(
      names = "--format",
      order = 60,
      paramLabel = "F",
      description =
          "What to print: markdown, json, rows, sarif, github, rdjson or gitlab. Default: markdown.")
  String format = "markdown";

  @Option(
      names = "--out",
      order = 61,
      paramLabel = "DIR",
      description = "Where to save the report, in every format, and the raw answers.")
  @Nullable Path out;

  @Option(
      names = "--github-event",
      order = 62,
      paramLabel = "EVENT",
      description =
          "The most that GitHub's review may do: comment, request_changes or approve. Default: request_changes.")
  String gitHubEvent = "request_changes";

  GitHubEvent gitHubEvent() {
    return choose("event", "--github-event", gitHubEvent, GitHubEvent.values());
  }

  Severity failOn() {
    return choose("severity", "--fail-on", failOn, Severity.values());
  }

  Optional<Integer> quorum() {
    return Optional.ofNullable(quorum);
  }

  List<Finding.Known> earlier() {
    return earlier == null ? List.of() : ReviewFiles.earlier(earlier);
  }

  ReportFormat format(CommonOptions common) {
    ReportFormat chosen =
        choose(
            "format",
            "--format",
            format.equalsIgnoreCase("md") ? "markdown" : format,
            ReportFormat.values());
    return common.json ? ReportFormat.JSON : chosen;
  }

  Optional<Path> folder() {
    if (out != null && out.toString().isEmpty()) {
      throw new IllegalArgumentException("--out is empty; name a folder");
    }
    return Optional.ofNullable(out);
  }

  /**
   * Prints the report and then saves it, so that a full disk does not lose it. Gives the exit code.
   */
  static int deliver(
      Terminal terminal,
      ReviewReport report,
      ReportFormat format,
      GitHubEvent most,
      Optional<Path> folder) {
    terminal.out().append(format.write(report, most)).flush();
    report
        .notices()
        .forEach(notice -> terminal.err().println("note: " + TerminalText.line(notice, 500)));
    terminal
        .err()
        .println(report.verdict().label() + ": " + TerminalText.line(report.reason(), 500));
    if (folder.isPresent()) {
      ReviewFiles.write(report, folder.get(), most);
      terminal
          .err()
          .println(
              "The report and the raw answers are in "
                  + TerminalText.escape(folder.get().toString()));
    }
    return ExitCodes.of(report);
  }

  private static <E extends Enum<E>> E choose(
      String what, String option, String given, E[] choices) {
    List<String> labels =
        Stream.of(choices).map(choice -> choice.name().toLowerCase(Locale.ROOT)).toList();
    int index = labels.indexOf(given.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new IllegalArgumentException(
          "unknown "
              + what
              + " '"
              + TerminalText.line(given, 60)
              + "'; "
              + option
              + " takes: "
              + String.join(", ", labels));
    }
    return choices[index];
  }
}
