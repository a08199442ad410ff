package dev.muster.examples.command;

import dev.muster.core.MusterException;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.run.domain.RunOutcome;
import dev.muster.orchestration.run.domain.RunSummary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "runs", description = "List the project's runs, newest first.", sortOptions = false)
final class RunsCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();

  RunsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    List<RunSummary> runs;
    Optional<String> damage;
    try (Muster muster = common.open()) {
      runs = muster.runs();
      damage =
          common
              .damage()
              .map(
                  how ->
                      how
                          + "; a run whose name is lost is not listed, and no run can start or resume");
    }
    damage.ifPresent(
        problem -> terminal.err().println("muster: " + TerminalText.line(problem, 2000)));
    if (runs.isEmpty()
        && common.state == null
        && common.journal == null
        && !isInRepository(common.project())) {
      throw new MusterException(
          common.project() + " is not a git repository; name the project with -C");
    }
    if (common.json) {
      terminal.out().println(CommandJson.runs(runs, damage));
    } else if (runs.isEmpty()) {
      String where =
          common.journal == null ? "for " + common.project() : "in " + common.journalUrl();
      terminal.out().println("No runs yet " + TerminalText.escape(where));
    } else {
      int width = runs.stream().mapToInt(run -> run.run().length()).max().orElseThrow();
      String row = "%-" + Math.max(width, 3) + "s  %-16s  %-20s  %s%n";
      terminal.out().format(Locale.ROOT, row, "RUN", "OUTCOME", "STARTED", "GOAL");
      runs.forEach(run -> print(row, run));
    }
    return ExitCodes.SUCCESS;
  }

  private static boolean isInRepository(Path folder) {
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .anyMatch(above -> Files.exists(above.resolve(".git")));
  }

  private void print(String row, RunSummary run) {
    terminal
        .out()
        .format(
            Locale.ROOT,
            row,
            TerminalText.escape(run.run()),
            run.outcome()
                .map(RunOutcome::label)
                .orElse(run.problem().isPresent() ? "(unreadable)" : "(not ended)"),
            run.started()
                .map(start -> start.at().truncatedTo(ChronoUnit.SECONDS).toString())
                .orElse(""),
            run.started()
                .map(start -> TerminalText.line(start.spec().goal(), 60))
                .orElse(TerminalText.line(run.problem().orElse(""), 300)));
  }
}
