package dev.muster.examples.command;

import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.gate.spi.Gate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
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
    RunOptions options =
        DemoTeam.options(terminal.screen() ? PACE : Duration.ZERO)
            .gate(Gate.command(DemoProject.CHECK))
            .build();
    try (DemoProject project = DemoProject.reserve();
        Muster muster = common.open(project.repository(), project.state())) {
      return new RunWatcher(terminal, project.repository(), common.json)
          .watch(
              () -> {
                project.create();
                Run run = muster.start(DemoTeam.TEAM, DemoProject.GOAL, options);
                project.keep();
                introduce(project);
                return run;
              },
              ResumeHint.NEVER);
    }
  }

  private void introduce(DemoProject project) {
    List.of(
            "This team is scripted: no model is called. Its edits and the check are real.",
            "It works on a temporary repository, which is kept:",
            "  " + Text.escape(project.repository().toString()),
            "")
        .forEach(terminal.err()::println);
  }
}
