package dev.muster.examples.command;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindResult;
import dev.muster.core.MusterException;
import java.util.List;
import picocli.CommandLine.Option;

/** How a plan is carried out, by {@code rewind} and by {@code redo}. */
final class RewindOptions {
  @Option(names = "--dry-run", description = "Show the plan, with its diffs, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--force",
      description = "Overwrite later changes that conflict. They are saved first.")
  boolean force;

  /** Prints what came of it, and gives the exit code. */
  int carryOut(RewindPlan plan, CommandCheckpoints host, Terminal terminal, CommonOptions common) {
    RewindReport report;
    if (dryRun) {
      report = RewindReport.shown(plan, force);
    } else {
      RewindResult result = host.call(all -> force ? all.force(plan) : all.apply(plan));
      if (result.outcome() == RewindResult.Outcome.STALE) {
        // Nobody has seen the first plan, and a killed host's process may have written until now.
        RewindPlan fresh = result.plan();
        result = host.call(all -> force ? all.force(fresh) : all.apply(fresh));
      }
      if (result.outcome() == RewindResult.Outcome.FAILED) {
        if (common.json) {
          terminal.out().println(RewindReport.of(result).json());
        }
        throw new MusterException("the rewind failed and was undone: " + result.reason());
      }
      report = RewindReport.of(result);
    }
    (common.json ? List.of(report.json()) : report.lines()).forEach(terminal.out()::println);
    return report.exit();
  }
}
