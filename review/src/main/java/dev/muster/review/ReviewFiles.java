package dev.muster.review;

import dev.muster.core.MusterException;
import dev.muster.review.change.domain.Diff;
import dev.muster.review.change.internal.ReviewInputFiles;
import dev.muster.review.finding.domain.Finding;
import dev.muster.review.finding.domain.ReviewReport;
import dev.muster.review.finding.domain.ReviewerResult;
import dev.muster.review.report.internal.JsonReport;
import dev.muster.review.report.internal.JsonReportReader;
import dev.muster.review.report.internal.ReportFolder;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Saves reviews, and reads what was saved. Every method blocks, and throws a {@link
 * MusterException} that names the file if it is missing, too large, malformed or not UTF-8.
 */
public final class ReviewFiles {
  private ReviewFiles() {}

  /** Judges a saved answer. The file's name, less its extension, names the reviewer. */
  public static ReviewerResult answer(Path file) {
    String text = ReviewInputFiles.text("the answer", file, ReviewerResult.MAX_ANSWER);
    String name = String.valueOf(file.getFileName());
    return ReviewerResult.of(
        name.lastIndexOf('.') > 0 ? name.substring(0, name.lastIndexOf('.')) : name, text);
  }

  /** Reads a unified diff, which may change files of any encoding. */
  public static Diff diff(Path file) {
    try {
      return ReviewInputFiles.diff(file);
    } catch (IllegalArgumentException e) {
      throw new MusterException(file + ": " + e.getMessage(), e);
    }
  }

  /**
   * What a later review is compared with: the findings of a {@link ReportFormat#JSON} report, and
   * the unchecked.
   */
  public static List<Finding.Known> earlier(Path report) {
    return JsonReportReader.read(
        "the earlier report", report, List.of("findings", "unchecked"), true);
  }

  /** As {@link #earlier}, without those that are dismissed. */
  public static List<Finding.Known> open(Path report) {
    return JsonReportReader.read("the report", report, List.of("findings", "unchecked"), false);
  }

  /** The findings of a {@link ReportFormat#JSON} report, to be dismissed. */
  public static List<Finding.Known> dismissed(Path report) {
    return JsonReportReader.read(
        "the report of dismissed findings", report, List.of("findings"), true);
  }

  /** Replaces a file, in one step, with one from which {@link #dismissed} reads these findings. */
  public static void writeDismissed(List<Finding.Known> findings, Path file) {
    JsonReport.write(findings, file);
  }

  /**
   * Removes the reports from a folder, and the answers that {@link #write} put there. Call it
   * before a review, so that whatever happens no earlier report is taken for the new one. A folder
   * where a file of the user's has a report's name is refused.
   */
  public static void clear(Path folder) {
    reportFolder(folder, GitHubEvent.REQUEST_CHANGES).clear();
  }

  /**
   * Clears a folder, and writes the report in every format. Raw answers that counted go in {@code
   * answers}, and all others in {@code set-aside}, in a file for each reviewer.
   */
  public static void write(ReviewReport report, Path folder) {
    write(report, folder, GitHubEvent.REQUEST_CHANGES);
  }

  /** As {@link #write(ReviewReport, Path)}, with the most that GitHub's review may do. */
  public static void write(ReviewReport report, Path folder, GitHubEvent most) {
    reportFolder(folder, most).write(report);
  }

  private static ReportFolder reportFolder(Path folder, GitHubEvent most) {
    Map<String, Function<ReviewReport, String>> formats = new LinkedHashMap<>();
    for (ReportFormat format : ReportFormat.values()) {
      formats.put(format.fileName(), report -> format.write(report, most));
    }
    return new ReportFolder(folder, formats);
  }
}
