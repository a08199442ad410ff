package dev.muster.examples.command;

import dev.muster.core.MusterException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, and turns whatever goes wrong into a message and an exit code. */
@Command(name = "muster", description = "Runs a team of coding agents on a git repository.")
public final class MusterCommand {
  /** In the order of the help. */
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          TeamsCommand.class,
          RunCommand.class,
          DiffCommand.class,
          ApplyCommand.class,
          RunsCommand.class,
          ReviewCommand.class,
          FindingsCommand.class,
          ResumeCommand.class,
          WorkerCommand.class,
          CheckpointCommand.class,
          CheckpointsCommand.class,
          RewindCommand.class,
          RedoCommand.class,
          ReportCommand.class,
          CopyJournalCommand.class,
          CleanCommand.class,
          RadarCommand.class,
          ServeCommand.class);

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
    new LibraryPreloader().start();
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
    CommandLine muster = new CommandLine(new MusterCommand(terminal));
    needed(arguments).forEach(type -> muster.addSubcommand(create(type, terminal)));
    // A setting reaches only the commands that were added before it.
    return muster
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

  /**
   * The command that the first word names, since picocli takes several milliseconds to read each.
   * Any other line gets them all, to be listed in its help or its refusal.
   */
  private static List<Class<?>> needed(String[] arguments) {
    for (Class<?> type : COMMANDS) {
      if (arguments.length > 0 && type.getAnnotation(Command.class).name().equals(arguments[0])) {
        return List.of(type);
      }
    }
    return COMMANDS;
  }

  private static Object create(Class<?> type, Terminal terminal) {
    try {
      return type.getDeclaredConstructor(Terminal.class).newInstance(terminal);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot make " + type.getName(), e);
    }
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
