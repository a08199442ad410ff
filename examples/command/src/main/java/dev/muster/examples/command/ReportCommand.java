package dev.muster.examples.command;

import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunReport;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Print what a bug report needs to know about a run, ended or not.",
    sortOptions = false,
    footer = {
      "",
      "To have a team look into it:",
      "  muster report RUN --as-goal | muster run --agent 'opencode acp' -"
    })
final class ReportCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();

  @Parameters(index = "0", paramLabel = "RUN", description = "The run's id.")
  String id = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "MEMBER",
      description = "Only this member's session. Default: all.")
  @Nullable String member;

  @Option(
      names = "--include-text",
      order = 1,
      description =
          "Include the goal, prompts, answers, commands and errors, which may hold secrets.")
  boolean includeText;

  @Option(
      names = "--as-goal",
      order = 2,
      description = "Print it as the goal of a run that is to fix the fault.")
  boolean asGoal;

  ReportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    RunReport report;
    try (Muster muster = common.open()) {
      report =
          member == null ? muster.report(id, includeText) : muster.report(id, member, includeText);
      common
          .damage()
          .ifPresent(
              how ->
                  terminal
                      .err()
                      .println(
                          "muster: " + TerminalText.line(how, 2000) + "; sessions may be missing"));
    }
    if (common.json) {
      terminal
          .out()
          .println(
              asGoal ? CommandJson.goal(report.toGoal()) : TerminalText.escape(report.toJson()));
    } else {
      (asGoal ? TerminalText.lines(report.toGoal()) : CommandJson.indent(report.toJson()))
          .forEach(terminal.out()::println);
    }
    return ExitCodes.SUCCESS;
  }
}
