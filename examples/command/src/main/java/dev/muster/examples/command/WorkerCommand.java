package dev.muster.examples.command;

import dev.muster.core.journal.spi.Journal;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.RunOptions;
import dev.muster.orchestration.run.domain.RunSpec;
import dev.muster.temporal.Fleet;
import dev.muster.temporal.WorkOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "worker",
    description = {
      "Carry out a fleet's runs in this clone, until stopped.",
      "Only these options say which agents and commands run here."
    },
    customSynopsis = "muster worker --temporal HOST:PORT --agent [MEMBER=]CMD [OPTIONS]",
    sortOptions = false)
final class WorkerCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();
  @Mixin AgentOptions agents = new AgentOptions();
  @Mixin FleetOptions fleet = new FleetOptions();

  @Option(
      names = "--slots",
      order = 10,
      paramLabel = "N",
      description = "How many runs it holds at once. Default: 4.")
  int slots = 4;

  @Option(
      names = "--allow-command",
      order = 11,
      paramLabel = "CMD",
      description = "Take runs whose --setup or --verify is exactly this. Repeatable.")
  List<String> commands = new ArrayList<>();

  @Option(
      names = "--allow-any-command",
      order = 12,
      description = "Take any --setup and --verify. Whoever can start a run then has a shell here.")
  boolean anyCommand;

  @Option(
      names = "--lost-after",
      order = 42,
      paramLabel = "D",
      description = "How long it may be silent before its runs move. Default: 30s.")
  Duration lostAfter = Duration.ofSeconds(30);

  WorkerCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    WorkOptions work =
        WorkOptions.builder()
            .slots(slots)
            .lostAfter(lostAfter)
            .allowCommands(command -> anyCommand || commands.contains(command))
            .runOptions(this::configure)
            .build();
    agents.checkForAnyTeam();
    Muster.Builder machine =
        agents.configure(Muster.builder().project(common.project()).state(common.stateFolder()));
    try (Journal journal = common.journal();
        Fleet joined = fleet.connect(journal, machine)) {
      joined.work(work);
      if (fleet.remote == null) {
        terminal.err().println("With no --remote, its runs cannot move to another clone.");
      }
      terminal
          .err()
          .println("The worker is ready, with " + TerminalText.count(slots, "slot") + ".");
      if (common.json) {
        terminal
            .out()
            .println(
                CommandJson.write(
                    CommandJson.object().put("temporal", fleet.address).put("slots", slots)));
      }
      terminal.stop().join();
      terminal.err().println("Stopping. Other workers go on with its runs.");
    }
    return ExitCodes.SUCCESS;
  }

  private void configure(RunSpec spec, RunOptions.Builder options) {
    agents.configureWorker(spec, options);
    terminal
        .err()
        .println(
            "Taking a run of "
                + TerminalText.line(spec.team().name(), 60)
                + ": "
                + TerminalText.line(spec.goal(), 100));
  }
}
