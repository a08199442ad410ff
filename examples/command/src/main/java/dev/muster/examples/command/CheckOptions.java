package dev.muster.examples.command;

import dev.muster.convergence.Radar;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that prepare a run's workspace, and check its work. */
final class CheckOptions {
  @Option(
      names = "--verify",
      order = 20,
      paramLabel = "CMD",
      description = "A shell command that must pass before the run may complete. Repeatable.")
  List<String> verify = new ArrayList<>();

  @Option(
      names = "--setup",
      order = 21,
      paramLabel = "CMD",
      description = "A shell command that prepares the workspace. Repeatable.")
  List<String> setup = new ArrayList<>();

  @Option(
      names = "--copy",
      order = 22,
      paramLabel = "GLOB",
      description =
          "Untracked files to copy into the worktree, such as .env. They are never committed. Repeatable.")
  List<String> copy = new ArrayList<>();

  @Option(
      names = "--check-path",
      order = 22,
      paramLabel = "GLOB",
      description =
          "More files that the checks are made of, besides the usual tests; !GLOB takes some out. Repeatable.")
  List<String> checkPaths = new ArrayList<>();

  @Option(
      names = "--allow-test-changes",
      order = 22,
      description = "Let a check pass thanks to the team's edits to the tests, without asking.")
  boolean allowTestChanges;

  @Option(
      names = "--verify-timeout",
      order = 42,
      paramLabel = "D",
      description = "The time limit of each --verify. Default: 10m.")
  Duration verifyTimeout = Gate.DEFAULT_TIME_LIMIT;

  @Option(
      names = "--setup-timeout",
      order = 43,
      paramLabel = "D",
      description = "The time limit of each --setup. Default: 30m.")
  Duration setupTimeout = Duration.ofMinutes(30);

  /** Whether one is given that is of no use to a radar alone. */
  boolean needsRuns() {
    return (verify.isEmpty() && !setup.isEmpty())
        || !copy.isEmpty()
        || !checkPaths.isEmpty()
        || allowTestChanges;
  }

  RunOptions.Builder apply(RunOptions.Builder options) {
    copy.forEach(options::copy);
    setup.forEach(command -> options.setup(command, setupTimeout));
    verify.forEach(command -> options.gate(Gate.command(command, verifyTimeout)));
    checkPaths.forEach(options::checkPath);
    return options.allowTestChanges(allowTestChanges);
  }

  /** A radar tries merges with the same commands. */
  Radar.Builder apply(Radar.Builder radar) {
    if (!verify.isEmpty()) {
      setup.forEach(radar::setup);
      verify.forEach(radar::verify);
      radar.trialTimeLimit(
          setupTimeout.multipliedBy(setup.size()).plus(verifyTimeout.multipliedBy(verify.size())));
    }
    return radar;
  }
}
