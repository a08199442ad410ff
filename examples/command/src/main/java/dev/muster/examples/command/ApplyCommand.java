package dev.muster.examples.command;

import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.core.MusterException;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.apply.domain.ApplyOptions;
import dev.muster.orchestration.apply.domain.ApplyPlan;
import dev.muster.orchestration.apply.domain.ApplyResult;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "apply",
    description = {
      "Merge a run's change into your files, all or nothing.",
      "A conflict changes nothing, and 'rewind' takes the files back."
    },
    sortOptions = false)
final class ApplyCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Parameters(paramLabel = "RUN", description = "The run's id, as 'muster runs' lists it.")
  String id = "";

  @Option(
      names = "--commit",
      description =
          "Also make one commit of it, under your name and hooks, without your other edits.")
  boolean commit;

  @Option(
      names = "--message",
      paramLabel = "TEXT",
      description = "That commit's message. Default: one from the team's report.")
  @Nullable String message;

  @Option(
      names = "--file",
      paramLabel = "PATH",
      description = "Only this file, as 'muster diff' names it. Repeatable.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--iteration",
      paramLabel = "N",
      description = "The change as iteration N left it.")
  @Nullable Integer iteration;

  @Option(names = "--dry-run", description = "Show the plan, with its diffs, and change nothing.")
  boolean dryRun;

  @Mixin CommonOptions common = new CommonOptions();

  ApplyCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    ApplyOptions options = options();
    try (CommandCheckpoints host = new CommandCheckpoints(terminal, common)) {
      ApplyPlan plan = host.muster().planApply(id, options);
      ApplyReport report =
          dryRun ? ApplyReport.shown(plan) : ApplyReport.of(apply(host.muster(), plan));
      if (common.json) {
        terminal.out().println(report.json());
      }
      if (report.outcome().equals("failed")) {
        throw new MusterException(
            String.join(
                "; ",
                Stream.concat(
                        Stream.of("nothing was applied: " + report.reason()),
                        report.plan().notices().stream())
                    .toList()));
      }
      if (!common.json) {
        report.lines(common).forEach(terminal.out()::println);
      }
      return ExitCodes.ofFiles(report.outcome());
    }
  }

  private ApplyOptions options() {
    if (message != null && !commit) {
      throw new IllegalArgumentException(
          "--message is for a commit; add --commit, or leave it out");
    }
    ApplyOptions.Builder options = ApplyOptions.builder();
    if (commit) {
      options.commit();
    }
    if (message != null) {
      options.message(message);
    }
    if (!files.isEmpty()) {
      options.files(files);
    }
    if (iteration != null) {
      options.iteration(iteration);
    }
    return options.build();
  }

  private ApplyResult apply(Muster muster, ApplyPlan plan) {
    ApplyResult result = applyUntilStopped(muster, plan);
    // Nobody has seen the first plan, so a newer one is as much what was asked for.
    return result.outcome() == RewindResult.Outcome.STALE
        ? applyUntilStopped(muster, result.plan())
        : result;
  }

  /** On a thread of its own, since a stop reaches the apply and its hooks as an interrupt. */
  private ApplyResult applyUntilStopped(Muster muster, ApplyPlan plan) {
    if (terminal.stop().isDone()) {
      throw new MusterException("stopped, with nothing changed");
    }
    Executor stoppable =
        work -> {
          Thread thread = new Thread(work, "muster-apply");
          thread.start();
          terminal.stop().thenRun(thread::interrupt);
        };
    return CommandCheckpoints.await(
        CompletableFuture.supplyAsync(() -> muster.apply(plan), stoppable));
  }
}
