package dev.muster.examples.command;

import dev.muster.checkpoint.Checkpoint;
import dev.muster.checkpoint.rewind.domain.RewindPlan;
import dev.muster.checkpoint.rewind.domain.RewindScope;
import dev.muster.core.MusterException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "rewind",
    description = "Return to a checkpoint. 'redo' takes that back.",
    sortOptions = false)
final class RewindCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Parameters(paramLabel = "ID", description = "The checkpoint; for a turn's, the turn's id.")
  String id = "";

  @Option(
      names = "--scope",
      paramLabel = "SCOPE",
      description =
          "code, conversation or both. Default: both for a session's checkpoint, else code.")
  @Nullable String scope;

  @Option(
      names = "--file",
      paramLabel = "PATH",
      description = "Only this file or folder, relative to the checkpoint's folder.")
  @Nullable Path file;

  @Option(
      names = "--session",
      paramLabel = "ID",
      description = "Refuse a checkpoint that is not this session's.")
  @Nullable String session;

  @Mixin RewindOptions options = new RewindOptions();
  @Mixin CommonOptions common = new CommonOptions();

  RewindCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    Optional<RewindScope> chosen = Optional.ofNullable(scope).map(RewindCommand::scope);
    if (file != null && chosen.filter(RewindScope::hasConversation).isPresent()) {
      throw new IllegalArgumentException("--file restores code alone; leave --scope out");
    }
    try (CommandCheckpoints host = new CommandCheckpoints(terminal, common)) {
      check(host.call(all -> all.find(id)), host);
      RewindPlan plan =
          host.call(
              all ->
                  file != null
                      ? all.planFile(id, file)
                      : chosen.map(given -> all.plan(id, given)).orElseGet(() -> all.plan(id)));
      return options.carryOut(plan, host, terminal, common);
    }
  }

  private void check(Checkpoint checkpoint, CommandCheckpoints host) {
    if (session != null && !checkpoint.session().equals(Optional.of(session))) {
      throw new MusterException(
          "checkpoint " + id + " is not one of the session '" + session + "'");
    }
    if (checkpoint.session().isEmpty() && !isOfThisFolder(checkpoint, host)) {
      throw new MusterException(
          "checkpoint "
              + id
              + " is of another folder, "
              + checkpoint.folder()
              + "; name that with -C");
    }
  }

  /** An apply writes the whole checkout from any of its folders, and is taken back from there. */
  private boolean isOfThisFolder(Checkpoint checkpoint, CommandCheckpoints host) {
    Path folder = checkpoint.folder();
    return folder.equals(common.project())
        || (common.project().startsWith(folder)
            && host.call(all -> all.listSaved(folder)).stream()
                .anyMatch(saved -> saved.id().equals(checkpoint.id())));
  }

  private static RewindScope scope(String word) {
    return Stream.of(RewindScope.values())
        .filter(known -> known.name().equalsIgnoreCase(word.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "unknown scope '" + word + "'; use code, conversation or both"));
  }
}
