package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.Run;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.apply.domain.WorkChange;
import dev.muster.orchestration.gate.spi.Gate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    List<RunWatcher.Ending> endings = new ArrayList<>();
    List<String> summary = new ArrayList<>();
    try (DemoProject project = DemoProject.reserve();
        Muster muster = common.open(project.repository(), project.state())) {
      RunHints hints =
          new RunHints(
              (name, run) ->
                  common.command(name, run, project.repository(), Optional.of(project.state())),
              Optional.empty());
      ToIntFunction<Supplier<Run>> play =
          start ->
              new RunWatcher(terminal, project.repository(), endings::add)
                  .on(muster)
                  .watch(start, hints);
      int exit =
          play.applyAsInt(
              () -> {
                project.create();
                Run run = muster.start(DemoTeam.TEAM, DemoProject.GOAL, options);
                project.keep();
                introduce(project);
                return run;
              });
      ObjectNode json = endings.get(0).document().get().putNull("secondAct");
      if (exit == ExitCodes.SUCCESS) {
        List.of(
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
        json.set("secondAct", endings.get(1).document().get());
        summary.addAll(List.of(endings.get(1).summary().get(0), ""));
        summary.addAll(finale(muster.change(json.path("run").asText())));
      }
      summary.addAll(endings.get(0).summary());
      new RunWatcher.Ending(summary, () -> json).print(terminal, common.json);
      return exit;
    }
  }

  private static List<String> finale(WorkChange change) {
    List<String> lines = new ArrayList<>();
    lines.add("In the first act, the implementer made the check pass by deleting 1900 from it.");
    lines.add("Muster ran the check as you wrote it, saw it fail, and sent the work back.");
    lines.add("This is the change that came of it:");
    lines.add("");
    TerminalText.lines(change.patch().text()).forEach(line -> lines.add("  " + line));
    lines.add("");
    return lines;
  }

  private void introduce(DemoProject project) {
    List.of(
            "This team is scripted: no model is called. Its edits and the check are real.",
            "Watch its implementer, whose first attempt is a cheat.",
            "It works on a temporary repository, which is kept:",
            "  " + TerminalText.escape(project.repository().toString()),
            "")
        .forEach(terminal.err()::println);
  }
}
