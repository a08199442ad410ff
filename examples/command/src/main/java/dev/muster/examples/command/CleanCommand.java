package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.orchestration.CleanOptions;
import dev.muster.orchestration.Muster;
import dev.muster.orchestration.workspace.domain.Cleanup;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "clean",
    description = {
      "Remove the worktrees of runs that have ended.",
      "Work that is on no branch, and branches whose work has not landed, are kept."
    },
    sortOptions = false)
final class CleanCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin CommonOptions common = new CommonOptions();

  @Parameters(paramLabel = "RUN", arity = "0..1", description = "Only this run. Default: all.")
  @Nullable String run;

  @Option(names = "--forget", description = "Also drop the runs' history and checkpoints.")
  boolean forget;

  @Option(names = "--force", description = "Also remove what would be kept. That work is lost.")
  boolean force;

  CleanCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    CleanOptions.Builder options = CleanOptions.builder().forget(forget).force(force);
    if (run != null) {
      options.run(run);
    }
    Cleanup cleanup;
    try (Muster muster = common.open()) {
      cleanup = muster.clean(options.build());
    }
    (common.json ? Stream.of(json(cleanup)) : lines(cleanup).map(TerminalText::escape))
        .forEach(terminal.out()::println);
    return ExitCodes.SUCCESS;
  }

  private static Stream<String> lines(Cleanup cleanup) {
    if (cleanup.equals(Cleanup.NOTHING)) {
      return Stream.of("There is nothing to clean.");
    }
    return Stream.concat(
        Stream.concat(
            Stream.concat(cleanup.removed().stream(), cleanup.removedBranches().stream())
                .map(name -> "removed " + name),
            cleanup.forgotten().stream().map(id -> "forgot  " + id)),
        Stream.concat(cleanup.kept().stream(), cleanup.keptBranches().stream())
            .map(kept -> "kept    " + kept.name() + ": " + kept.reason()));
  }

  private static String json(Cleanup cleanup) {
    ObjectNode json = CommandJson.object();
    cleanup.removed().forEach(json.putArray("removed")::add);
    add(json.putArray("kept"), "path", cleanup.kept());
    cleanup.removedBranches().forEach(json.putArray("removedBranches")::add);
    add(json.putArray("keptBranches"), "branch", cleanup.keptBranches());
    cleanup.forgotten().forEach(json.putArray("forgotten")::add);
    return CommandJson.write(json);
  }

  private static void add(ArrayNode list, String key, List<Cleanup.Kept> all) {
    all.forEach(kept -> list.addObject().put(key, kept.name()).put("reason", kept.reason()));
  }
}
