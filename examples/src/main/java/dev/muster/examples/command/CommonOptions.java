package dev.muster.examples.command;

import dev.muster.core.MusterException;
import dev.muster.jdbc.JdbcJournal;
import dev.muster.orchestration.Muster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that every command takes. */
final class CommonOptions {
  @Option(
      names = "-C",
      order = 90,
      paramLabel = "DIR",
      description = "The project. Default: the current folder.")
  Path folder = Path.of("");

  @Option(
      names = "--state",
      order = 91,
      paramLabel = "DIR",
      description =
          "Where the journal, worktrees and snapshots go. Default: a folder for the project in your state directory.")
  @Nullable Path state;

  @Option(names = "--json", order = 92, description = "Print one JSON document on standard output.")
  boolean json;

  private Supplier<Optional<String>> damage = Optional::empty;

  /** The project's real path. */
  Path project() {
    try {
      Path real = folder.toRealPath();
      if (!Files.isDirectory(real)) {
        throw new MusterException("the project " + real + " is not a folder");
      }
      return real;
    } catch (NoSuchFileException e) {
      throw new MusterException("the project " + folder.toAbsolutePath() + " does not exist", e);
    } catch (IOException e) {
      throw new MusterException("the project cannot be reached: " + e.getMessage(), e);
    }
  }

  /** Muster for the project. It creates nothing until a run starts. */
  Muster open() {
    return builder().build();
  }

  /** Muster for another project, with its own state unless {@code --state} was given. */
  Muster open(Path project, Path usualState) {
    return builder(project, usualState).build();
  }

  /** As {@link #open()}, for a command that has more to set. */
  Muster.Builder builder() {
    Path project = project();
    return builder(project, Muster.defaultStateFolder(project));
  }

  private Muster.Builder builder(Path project, Path usualState) {
    Path chosen = stateFolder(usualState);
    JdbcJournal journal = JdbcJournal.sqlite(chosen.resolve("journal.db"));
    damage = journal::damage;
    return Muster.builder().project(project).state(chosen).journal(journal);
  }

  /** The folder that holds the project's state. It may not exist yet. */
  Path stateFolder() {
    return stateFolder(Muster.defaultStateFolder(project()));
  }

  private Path stateFolder(Path usual) {
    if (state != null && state.toString().isEmpty()) {
      throw new IllegalArgumentException("--state is empty; name a folder");
    }
    return state == null ? usual : state.toAbsolutePath();
  }

  /** What the open Muster has found wrong with its journal's file. */
  Optional<String> damage() {
    return damage.get();
  }

  /** The words that begin this command for a run, on the same project and state. */
  List<String> command(String name, String run) {
    List<String> words = new ArrayList<>(List.of("muster", name, run, "-C", project().toString()));
    if (state != null) {
      words.addAll(List.of("--state", state.toAbsolutePath().toString()));
    }
    return words;
  }
}
