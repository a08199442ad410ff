package dev.muster.examples.command;

import dev.muster.convergence.Radar;
import dev.muster.convergence.collision.domain.CollisionSeverity;
import dev.muster.convergence.radar.domain.RadarEvent;
import dev.muster.convergence.radar.domain.RadarReport;
import dev.muster.core.MusterException;
import dev.muster.core.files.spi.FileEvents;
import dev.muster.http.JsonDocuments;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.gate.spi.Gate;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "radar",
    description = "Show which of the project's worktrees would conflict, or merge and then break.",
    sortOptions = false)
final class RadarCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--base",
      paramLabel = "REF",
      description =
          "What the work will be merged into. Default: the remote's default branch, or else the main worktree's branch.")
  @Nullable String base;

  @Option(
      names = "--watch",
      description = "Keep watching, and print the report again whenever it changes.")
  boolean watch;

  @Option(
      names = "--verify",
      paramLabel = "CMD",
      description =
          "A shell command to run on the worktrees' merge, in a scratch checkout. Repeatable.")
  List<String> verify = new ArrayList<>();

  @Option(
      names = "--setup",
      paramLabel = "CMD",
      description = "A shell command that prepares that checkout. Repeatable.")
  List<String> setup = new ArrayList<>();

  @Option(
      names = "--verify-timeout",
      paramLabel = "D",
      description = "The time limit of one merge's --setup and --verify. Default: 10m.")
  Duration verifyTimeout = Gate.DEFAULT_TIME_LIMIT;

  @Mixin CommonOptions common = new CommonOptions();

  RadarCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Path state = common.stateFolder();
    Radar.Builder builder = Radar.builder(common.project()).allWorktrees();
    if (base != null) {
      builder.base(base);
    }
    setup.forEach(builder::setup);
    verify.forEach(builder::verify);
    builder.trialTimeLimit(verifyTimeout);
    try (Muster muster = common.open()) {
      builder.except(muster::ofEndedRuns);
      return watch ? watch(builder, state) : once(builder);
    }
  }

  /** It stores nothing, so it can run beside a radar that watches. */
  private int once(Radar.Builder builder) {
    try (Radar radar =
        builder
            .fileEvents(FileEvents.none())
            .poll(Duration.ofDays(1))
            .settle(Duration.ofDays(1))
            .build()) {
      Optional<RadarReport> found = unlessStopped(verify.isEmpty() ? radar.scan() : radar.verify());
      if (found.isEmpty()) {
        terminal.err().println("muster: stopped before the radar had its answer");
        return ExitCodes.NO_VERDICT;
      }
      RadarReport report = found.get();
      show(report).forEach(terminal.out()::println);
      if (report.collisions().stream()
          .anyMatch(collision -> collision.severity() == CollisionSeverity.HOT)) {
        return ExitCodes.OTHER_OUTCOME;
      }
      return report.unknown().isEmpty() ? ExitCodes.SUCCESS : ExitCodes.NO_VERDICT;
    }
  }

  private int watch(Radar.Builder builder, Path state) {
    common.requireJournal();
    builder.journal(common.journal()).scratch(state.resolve("radar"));
    try (Radar radar = builder.build()) {
      if (unlessStopped(radar.scan()).isPresent()) {
        terminal.err().println("Watching. Press Ctrl-C to stop.");
        follow(radar);
      }
      return ExitCodes.SUCCESS;
    }
  }

  /** Prints until the user stops us, or nobody reads any more. */
  private void follow(Radar radar) {
    Semaphore news = new Semaphore(1);
    radar.subscribe(
        Runnable::run,
        event -> {
          if (event instanceof RadarEvent.Reported) {
            news.release();
          }
        });
    terminal.stop().thenRun(news::release);
    List<String> shown = List.of();
    while (!terminal.out().checkError()) {
      news.acquireUninterruptibly();
      news.drainPermits();
      if (terminal.stop().isDone()) {
        return;
      }
      List<String> lines = show(radar.report());
      if (!lines.equals(shown)) {
        if (!common.json) {
          String time =
              LocalTime.now(ZoneId.systemDefault())
                  .format(DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT));
          terminal.out().println((shown.isEmpty() ? "" : "\n") + "-- " + time);
        }
        lines.forEach(terminal.out()::println);
        shown = lines;
      }
    }
  }

  /** Empty if the user stops us first. */
  private Optional<RadarReport> unlessStopped(CompletableFuture<RadarReport> report) {
    CompletableFuture<Optional<RadarReport>> first = report.thenApply(Optional::of);
    terminal.stop().thenRun(() -> first.complete(Optional.empty()));
    try {
      return first.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof MusterException cause ? cause : e;
    }
  }

  private List<String> show(RadarReport report) {
    return common.json
        ? List.of(TerminalText.escape(JsonDocuments.collisions(report)))
        : RadarText.of(report);
  }
}
