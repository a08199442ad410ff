package dev.muster.examples.command;

import dev.muster.review.ReviewFiles;
import dev.muster.review.finding.domain.Finding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that says which findings no longer count. */
final class DismissedOption {
  @Option(
      names = "--dismissed",
      order = 53,
      paramLabel = "FILE",
      description = "A review's JSON, whose findings no longer count. Repeatable.")
  List<Path> files = new ArrayList<>();

  List<Finding.Known> findings() {
    return files.stream().flatMap(file -> ReviewFiles.dismissed(file).stream()).toList();
  }
}
