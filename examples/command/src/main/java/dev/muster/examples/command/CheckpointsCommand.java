package dev.muster.examples.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.checkpoint.Checkpoint;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "checkpoints", description = "List checkpoints, oldest first.", sortOptions = false)
final class CheckpointsCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Option(
      names = "--session",
      paramLabel = "ID",
      description = "This session's, in place of the project folder's.")
  @Nullable String session;

  @Mixin CommonOptions common = new CommonOptions();

  CheckpointsCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    List<Checkpoint> listed;
    List<Checkpoint> saved;
    try (CommandCheckpoints host = new CommandCheckpoints(terminal, common)) {
      listed =
          host.call(
              all -> session == null ? all.list(common.project()) : all.listInSession(session));
      saved = session == null ? host.saved(common.project()) : List.of();
    }
    if (common.json) {
      terminal.out().println(json(listed, saved));
    } else if (listed.isEmpty() && saved.isEmpty()) {
      terminal
          .out()
          .println(
              "No checkpoints yet for "
                  + TerminalText.escape(session == null ? common.project().toString() : session));
    } else {
      table(listed);
      if (!saved.isEmpty()) {
        terminal
            .out()
            .println("Saved before a rewind, redo or apply, which rewinding to one takes back:");
        table(saved);
      }
    }
    return ExitCodes.SUCCESS;
  }

  private void table(List<Checkpoint> listed) {
    if (listed.isEmpty()) {
      return;
    }
    int width =
        listed.stream().mapToInt(checkpoint -> checkpoint.id().length()).max().orElseThrow();
    String row = "%-" + Math.max(width, 2) + "s  %-20s  %-4s  %-12s  %s";
    print(row, "ID", "TAKEN", "CODE", "CONVERSATION", "SESSION");
    for (Checkpoint checkpoint : listed) {
      print(
          row,
          checkpoint.id(),
          checkpoint.at().truncatedTo(ChronoUnit.SECONDS),
          checkpoint.canCode() ? "yes" : "no",
          checkpoint.canConversation() ? "yes" : "no",
          checkpoint.session().orElse(""));
    }
  }

  private void print(String row, Object... cells) {
    terminal
        .out()
        .println(TerminalText.escape(String.format(Locale.ROOT, row, cells).stripTrailing()));
  }

  private static String json(List<Checkpoint> listed, List<Checkpoint> saved) {
    ObjectNode json = CommandJson.object();
    add(json.putArray("checkpoints"), listed);
    add(json.putArray("saved"), saved);
    return CommandJson.write(json);
  }

  private static void add(ArrayNode list, List<Checkpoint> listed) {
    for (Checkpoint checkpoint : listed) {
      list.addObject()
          .put("id", checkpoint.id())
          .put("canCode", checkpoint.canCode())
          .put("canConversation", checkpoint.canConversation())
          .put("taken", checkpoint.at().toString())
          .put("folder", checkpoint.folder().toString())
          .put("session", checkpoint.session().orElse(null));
    }
  }
}
