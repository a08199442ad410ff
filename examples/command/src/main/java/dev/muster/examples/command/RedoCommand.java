package dev.muster.examples.command;

import dev.muster.checkpoint.rewind.domain.RewindPlan;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "redo",
    description = "Take back the latest rewind; each time, one more.",
    sortOptions = false)
final class RedoCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin RewindOptions options = new RewindOptions();
  @Mixin CommonOptions common = new CommonOptions();

  RedoCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    try (CommandCheckpoints host = new CommandCheckpoints(terminal, common)) {
      // Runs' worktrees are in the state folder.
      RewindPlan plan = host.call(all -> all.planRedo(common.project(), common.stateFolder()));
      return options.carryOut(plan, host, terminal, common);
    }
  }
}
