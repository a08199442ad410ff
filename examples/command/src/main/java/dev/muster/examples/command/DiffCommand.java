package dev.muster.examples.command;

import dev.muster.http.JsonDocuments;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.apply.domain.WorkChange;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "diff",
    description = "Print a run's change, ended or not, as a patch that 'git apply' takes.",
    sortOptions = false)
final class DiffCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Parameters(paramLabel = "RUN", description = "The run's id, as 'muster runs' lists it.")
  String id = "";

  @Option(
      names = "--iteration",
      paramLabel = "N",
      description = "The change as iteration N left it. Default: as it was last saved.")
  @Nullable Integer iteration;

  @Option(names = "--during", paramLabel = "N", description = "Only what iteration N did.")
  @Nullable Integer during;

  @Mixin CommonOptions common = new CommonOptions();

  DiffCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    if (iteration != null && during != null) {
      throw new IllegalArgumentException(
          "--iteration and --during contradict each other; keep one");
    }
    try (Muster muster = common.open()) {
      WorkChange change =
          during != null
              ? muster.changeDuring(id, during)
              : iteration != null ? muster.change(id, iteration) : muster.change(id);
      byte[] patch = change.rawPatch();
      change
          .notices()
          .forEach(notice -> terminal.err().println("note: " + TerminalText.line(notice, 2000)));
      if (common.json) {
        terminal
            .out()
            .println(
                CommandJson.write(
                    CommandJson.read(JsonDocuments.change(id, change))
                        .put("patch", new String(patch, StandardCharsets.UTF_8))));
      } else if (terminal.display()) {
        TerminalText.lines(new String(patch, StandardCharsets.UTF_8))
            .forEach(terminal.out()::println);
      } else {
        terminal.bytes().accept(patch);
        terminal.out().flush();
      }
      return ExitCodes.SUCCESS;
    }
  }
}
