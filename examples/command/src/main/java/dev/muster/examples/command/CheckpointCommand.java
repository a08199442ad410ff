package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.snapshot.domain.Uncovered;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "checkpoint",
    description = "Take a checkpoint of a folder, which need not be a repository.",
    sortOptions = false)
final class CheckpointCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--session",
      paramLabel = "ID",
      description = "Of this session's folder and conversation, in place of the project.")
  @Nullable String session;

  @Mixin CommonOptions common = new CommonOptions();

  CheckpointCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Checkpoint taken;
    try (CommandCheckpoints host = new CommandCheckpoints(terminal, common)) {
      taken =
          host.call(
              all -> session == null ? all.take(common.project()) : all.takeInSession(session));
    }
    taken
        .uncovered()
        .forEach(
            left -> terminal.err().println("not captured: " + CommandCheckpoints.describe(left)));
    ObjectNode json =
        CommandJson.object().put("id", taken.id()).put("folder", taken.folder().toString());
    taken.uncovered().stream().map(Uncovered::path).forEach(json.putArray("uncovered")::add);
    terminal.out().println(common.json ? CommandJson.write(json) : TerminalText.escape(taken.id()));
    return ExitCodes.SUCCESS;
  }
}
