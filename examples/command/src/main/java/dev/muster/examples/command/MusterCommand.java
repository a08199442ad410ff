package dev.muster.examples.command;

import dev.muster.core.MusterException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, and turns whatever goes wrong into a message and an exit code. */
@Command(name = "muster", description = "Runs a team of coding agents on a git repository.")
public final class MusterCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  private final Terminal terminal;

  private MusterCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  Terminal terminal() {
    return terminal;
  }

  public static void main(String[] arguments) {
    Terminal terminal = Terminal.ofProcess();
    Signals.onStop(() -> terminal.stop().complete(null));
    int exit = ExitCodes.NO_VERDICT;
    try {
      exit = execute(terminal, arguments);
    } catch (Error e) {
      fail(terminal, e, arguments);
    } finally {
      System.exit(exit);
    }
  }

  /** Runs one command line in this process, and gives its exit code. */
  public static int execute(Terminal terminal, String... arguments) {
    // A setting reaches only the commands that were added before it.
    return new CommandLine(new MusterCommand(terminal))
        .addSubcommand(new DemoCommand(terminal))
        .addSubcommand(new TeamsCommand(terminal))
        .addSubcommand(new RunCommand(terminal))
        .addSubcommand(new DiffCommand(terminal))
        .addSubcommand(new ApplyCommand(terminal))
        .addSubcommand(new RunsCommand(terminal))
        .addSubcommand(new ReviewCommand(terminal))
        .addSubcommand(new FindingsCommand(terminal))
        .addSubcommand(new ResumeCommand(terminal))
        .addSubcommand(new WorkerCommand(terminal))
        .addSubcommand(new CheckpointCommand(terminal))
        .addSubcommand(new CheckpointsCommand(terminal))
        .addSubcommand(new RewindCommand(terminal))
        .addSubcommand(new RedoCommand(terminal))
        .addSubcommand(new ReportCommand(terminal))
        .addSubcommand(new CopyJournalCommand(terminal))
        .addSubcommand(new CleanCommand(terminal))
        .addSubcommand(new RadarCommand(terminal))
        .addSubcommand(new ServeCommand(terminal))
        .registerConverter(Duration.class, Durations::parse)
        .registerConverter(BigDecimal.class, BudgetOptions::dollars)
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setUsageHelpLongOptionsMaxWidth(26)
        .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF))
        .setOut(terminal.out())
        .setErr(terminal.err())
        .setParameterExceptionHandler((problem, given) -> refuse(terminal, explain(problem), given))
        .setExecutionExceptionHandler(
            (problem, command, parsed) -> fail(terminal, problem, arguments))
        .execute(arguments);
  }

  private static String explain(ParameterException problem) {
    CommandLine command = problem.getCommandLine();
    String help = "see '" + command.getCommandSpec().qualifiedName() + " --help'";
    String commands = "the commands are: " + String.join(", ", command.getSubcommands().keySet());
    if (!(problem instanceof UnmatchedArgumentException unmatched)) {
      return command.getParent() == null
          ? "no command was given; " + commands
          : String.valueOf(problem.getMessage());
    }
    String word = TerminalText.line(unmatched.getUnmatched().get(0), 60);
    if (command.getParent() == null) {
      return (word.startsWith("-")
              ? "'" + word + "' is no command, and options go after one; "
              : "unknown command '" + word + "'; ")
          + commands;
    }
    boolean takesGoal = command.getCommand() instanceof RunCommand;
    if (word.startsWith("-")) {
      return "unknown option '"
          + word
          + "'; "
          + (takesGoal && word.contains(" ")
              ? "put -- before a goal that begins with a dash"
              : help);
    }
    return "unexpected argument '"
        + word
        + "'; "
        + (takesGoal ? "put the goal, and each command, in quotes" : help);
  }

  private static int fail(Terminal terminal, Throwable problem, String[] arguments) {
    if (problem instanceof MusterException || problem instanceof IllegalArgumentException) {
      return refuse(terminal, String.valueOf(problem.getMessage()), arguments);
    }
    StringWriter trace = new StringWriter();
    problem.printStackTrace(new PrintWriter(trace));
    terminal.err().println("muster: this is a fault in Muster itself:");
    TerminalText.lines(Passwords.hide(trace.toString(), arguments))
        .forEach(terminal.err()::println);
    return ExitCodes.NO_VERDICT;
  }

  private static int refuse(Terminal terminal, String cause, String[] arguments) {
    terminal.err().println("muster: " + TerminalText.line(Passwords.hide(cause, arguments), 2000));
    return ExitCodes.BAD_INPUT;
  }
}
