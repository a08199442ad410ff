package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "demo",
    description = {
      "Watch a scripted team at work. Needs no agent and no key.",
      "It works in a temporary repository of its own, so -C is ignored."
    },
    sortOptions = false)
final class DemoCommand implements Callable<Integer> {
  /** Slow enough for a person to follow. */
  private static final Duration PACE = Duration.ofMillis(500);

  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();

  DemoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Duration pace = terminal.screen() ? PACE : Duration.ZERO;
    RunOptions options = DemoTeam.options(pace).gate(Gate.command(DemoProject.CHECK)).build();
    List<ObjectNode> runs = new ArrayList<>();
    try (DemoProject project = DemoProject.reserve();
        Muster muster = common.open(project.repository(), project.state())) {
      ToIntFunction<Supplier<Run>> play =
          start ->
              new RunWatcher(terminal, project.repository(), common.json, runs::add)
                  .watch(start, ResumeHint.NEVER);
      int exit =
          play.applyAsInt(
              () -> {
                project.create();
                Run run = muster.start(DemoTeam.TEAM, DemoProject.GOAL, options);
                project.keep();
                introduce(project);
                return run;
              });
      if (exit == ExitCodes.SUCCESS) {
        List.of(
                "",
                "The second act: two scripted workers at once, each in its own worktree.",
                "Their reviewers are scripted too. The radar and the merge are real.",
                "")
            .forEach(terminal.err()::println);
        exit =
            play.applyAsInt(
                () ->
                    muster.start(
                        DemoParallelTeam.TEAM,
                        DemoParallelTeam.GOAL,
                        DemoParallelTeam.options(pace)));
      }
      if (common.json) {
        terminal
            .out()
            .println(
                CommandJson.write(
                    runs.get(0).set("secondAct", runs.size() > 1 ? runs.get(1) : null)));
      }
      return exit;
    }
  }

  private void introduce(DemoProject project) {
    List.of(
            "This team is scripted: no model is called. Its edits and the check are real.",
            "It works on a temporary repository, which is kept:",
            "  " + TerminalText.escape(project.repository().toString()),
            "")
        .forEach(terminal.err()::println);
  }
}
